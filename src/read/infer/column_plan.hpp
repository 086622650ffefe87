#pragma once

// Which columns of a table are features, and of what type. Types are guessed from the sample,
// and counts over the whole table then confirm or revise each guess.

#include <span>
#include <string>
#include <vector>

#include "boostbin/parameters.hpp"
#include "data/schema.hpp"
#include "read/source.hpp"

namespace boostbin {

struct ColumnPlan {
  std::string name;
  ColumnType type = ColumnType::number;
  CellNotation notation;
  /// Once a type of numbers or dates is final, other text is refused. Until then it is counted.
  bool is_final = false;
  /// Whether `numeric`, `categorical` or `text` names it.
  bool given = false;
  /// Whether `text` names it. Until the end, it is counted as categories.
  bool is_text = false;
  bool unnamed = false;
  /// Whether the sample is of whole numbers that seldom repeat. Only then are the rest watched.
  bool may_number_rows = false;
  /// Whether some file has been seen to write numbers both with the unit and without.
  bool mixes_units = false;
  /// Categories: a word such as `Total` that a lone row holds, and `Typing::remark`.
  std::string_view word_for_total;
  std::string remark;
};

/// Binds `sources`, whose first has its layout. The roles of `schema` take the header's spelling,
/// and the units of the sample.
std::vector<ColumnPlan> plan_columns(std::span<Source> sources, const Parameters& parameters,
                                     Schema& schema);

}  // namespace boostbin
