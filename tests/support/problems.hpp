#pragma once

#include <string_view>

#include "boosting/boosting.hpp"

namespace boostbin::test {

/// A problem over features named f0, f1, ...
Problem problem_of(Dataset training);

/// Boosts with the settings in `toml`, which must name the objective.
Boosted boost_with(std::string_view toml, Problem& problem, Device& device);

}  // namespace boostbin::test
