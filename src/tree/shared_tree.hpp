#pragma once

// What a tree that all classes share needs beyond any other. objective/class_halves.hpp has the
// method.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/random.hpp"
#include "boostbin/parameters.hpp"
#include "data/targets.hpp"
#include "tree/backend.hpp"

namespace boostbin {

/// For each class, 1 if it is in the second half.
std::vector<uint8_t> draw_halves(size_t classes, RandomKey key);

/// Sets each leaf's `leaf`, in the order that `to_model_tree` gives them, and returns their count.
uint32_t number_leaves(GrownTree& tree);

/// Collective. The scale at which no sum over these rows overflows.
SumScales class_sum_scales(const Targets& targets);

/// Collective. Each class's Newton step times `rate`, laid out as `Tree::class_values`.
std::vector<float> fit_class_values(Backend& backend, const GrownTree& tree, const ClassSumJob& job,
                                    const TreeParameters& settings, double rate, Cluster& cluster);

}  // namespace boostbin
