#pragma once

// Names and counts that descriptions of a model share.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace boostbin {

std::string_view name_of(ColumnType type);

const std::string& feature_name(const Model& model, uint32_t feature);

/// The input columns that a feature is made from, in rising order.
std::vector<uint32_t> input_columns(const Model& model, uint32_t feature);

/// In the units of the column, even if its cells are ranks.
double threshold_of(const Model& model, const Node& split);

/// Each output's class or quantile. Empty for a model with one output that is not multiclass.
Names output_labels(const Model& model);

size_t count_leaves(const Model& model);

}  // namespace boostbin
