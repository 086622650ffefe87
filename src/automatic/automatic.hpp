#pragma once

// `auto`: the settings that the user left out, chosen from the training data. docs/automatic.md
// states the rule.

#include "boostbin/parameters.hpp"
#include "features/problem.hpp"
#include "tree/device.hpp"

namespace boostbin {

/// The size of a forest that is left to `auto`.
constexpr int forest_rounds = 300;
int forest_leaves(uint32_t rows);

/// About how many rounds `auto` boosts for. More rounds at a lower rate always gain a little, so
/// their number is set by what each costs.
double affordable_rounds(size_t leaves, size_t outputs, size_t columns);

/// Changes only settings that were not given. It hands nothing else on to training, so the same
/// settings given by hand make the same model.
void choose_settings(Parameters& parameters, const Problem& problem, Device& device);

}  // namespace boostbin
