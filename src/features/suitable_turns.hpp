#pragma once

#include <cstdint>

#include "boostbin/parameters.hpp"
#include "features/problem.hpp"

namespace boostbin {

/// Collective. The `row_turns` that leaves each round about `turn_rows`. It is 1 if the objective
/// allows no more, or if the turns would differ, as in a file sorted by a rare label or by a
/// category.
int suitable_turns(const TaskParameters& task, const Problem& problem, uint32_t turn_rows);

}  // namespace boostbin
