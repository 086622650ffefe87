#pragma once

// What another tool needs to turn a table's cells into a model's inputs, as JSON: the columns in
// order, the categories by code, and any further inputs to prepare. See docs/exchange.md.

#include <string>
#include <string_view>

#include "exchange/exported_model.hpp"
#include "exchange/foreign_model.hpp"

namespace boostbin {

/// On one line.
std::string code_table(const ExportedModel& model);

/// Replaces whatever the table gives. Throws `DataError`.
void apply_code_table(std::string_view text, ForeignModel& foreign);

}  // namespace boostbin
