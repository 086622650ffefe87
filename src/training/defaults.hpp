#pragma once

// The settings that follow from other settings.

#include "config/plan.hpp"
#include "features/problem.hpp"

namespace boostbin {

/// Fills in what the objective, the booster and `max_leaves` imply.
Plan make_plan(const Parameters& parameters, const Problem& problem);

}  // namespace boostbin
