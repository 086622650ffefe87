#pragma once

// The gradients before any tree is grown. They say how each label differs from what is expected of
// it, in one form for every objective, with weights and offsets already counted.

#include <vector>

#include "boostbin/parameters.hpp"
#include "features/problem.hpp"
#include "objective/gradient.hpp"

namespace boostbin {

/// For each output, the weighted gradient of each training row.
std::vector<RowVector<Gradient>> first_gradients(const TaskParameters& task,
                                                 const Problem& problem);

}  // namespace boostbin
