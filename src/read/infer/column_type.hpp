#pragma once

// From the texts that a column holds to its type. The result does not depend on their order.

#include <string>

#include "data/schema.hpp"
#include "read/cells/cell_reader.hpp"
#include "read/infer/profile.hpp"

namespace boostbin {

struct Typing {
  /// Numbers or dates need not fit every cell. Reading then stops at the first stray, and shows it.
  ColumnType type = ColumnType::category;
  CellNotation notation;
  /// Whether a sample is not enough, even if every later cell turns out to fit.
  bool needs_every_row = false;
  /// Why the column cannot be read after all, and what to do about that.
  std::string doubt;
  std::string remedy;
  /// Why categories that mostly look like numbers or dates are not taken for them.
  std::string remark;
};

struct TypeHints {
  /// Whether `numeric` names the column.
  bool is_numeric = false;
  /// Whether numbers without the unit may come from a file of their own.
  bool may_omit_unit = false;
};

Typing infer_type(const TextCounts& counts, const CellReader& reader, TypeHints hints);

}  // namespace boostbin
