#pragma once

// What another tool needs to turn a table's cells into a model's inputs, as JSON: the columns in
// order, the categories by code, and any target encodings to look up. See docs/exchange.md.

#include <cstdint>
#include <string>
#include <string_view>

#include "exchange/foreign_model.hpp"
#include "model/model.hpp"

namespace boostbin {

/// Whether a format looks up a model's target encodings by itself, or takes them as further inputs.
enum class Statistics : uint8_t { inside, inputs };

/// On one line.
std::string code_table(const Model& model, Statistics statistics);

/// Replaces whatever the table gives. Throws `DataError`.
void apply_code_table(std::string_view text, ForeignModel& foreign);

}  // namespace boostbin
