#pragma once

// `auto`: the settings that the user left out, chosen from the training data. docs/automatic.md
// states the rule.

#include "config/plan.hpp"
#include "features/problem.hpp"
#include "tree/device.hpp"

namespace boostbin {

/// Changes only settings that were not given. It hands nothing else on to training, so the same
/// settings given by hand make the same model.
Plan choose_settings(Plan plan, const Problem& problem, Device& device);

}  // namespace boostbin
