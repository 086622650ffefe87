#pragma once

// The user's constraints, from column names to feature numbers.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/bit_field.hpp"
#include "boostbin/parameters.hpp"
#include "model/model.hpp"

namespace boostbin {

/// 1, -1 or 0 for each of the model's features; empty when there is no constraint.
std::vector<int8_t> monotone_directions(const TreeParameters& tree, const Model& model);

/// `features`, without the columns of `no_split`.
std::vector<uint32_t> splittable_features(std::vector<uint32_t> features,
                                          const TreeParameters& tree, const Model& model);

/// A looked-up feature is in the groups that have all its columns.
std::vector<BitField> interaction_groups(const TreeParameters& tree, const Model& model);

}  // namespace boostbin
