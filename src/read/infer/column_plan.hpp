#pragma once

// Which columns of a table are features, and of what type. Types are guessed from the sample,
// and counts over the whole table then confirm or revise each guess.

#include <cstdint>
#include <span>
#include <vector>

#include "boostbin/parameters.hpp"
#include "data/schema.hpp"
#include "read/infer/profile.hpp"
#include "read/source.hpp"

namespace boostbin {

struct ColumnPlan {
  std::string name;
  ColumnType type = ColumnType::number;
  /// Once a type of numbers or dates is final, other text is refused. Until then it is counted.
  bool is_final = false;
  /// Whether `numeric` or `categorical` names it.
  bool given = false;
  bool is_first = false;
  bool unnamed = false;
};

/// Binds `sources`, whose first has its layout. The roles of `schema` take the header's spelling.
std::vector<ColumnPlan> plan_columns(std::span<Source> sources, const Parameters& parameters,
                                     Schema& schema);

/// How many of a column's cells are of each kind.
struct CellKinds {
  uint64_t numbers = 0;
  uint64_t dates = 0;
  uint64_t present = 0;

  void add(std::string_view text, uint64_t rows, const CellReader& reader);
  [[nodiscard]] ColumnType type() const;
};

}  // namespace boostbin
