#pragma once

// A model's means over its training rows, as far as the trees' covers tell them.

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/model.hpp"

namespace boostbin {

/// The parts of the cover that went left and right at a split.
std::array<double, 2> branch_fractions(const Tree& tree, const Node& split);

struct FixedCell {
  uint32_t column = 0;
  float cell = 0;
};

/// Each output's mean margin, without offsets. A split on the `fixed` column, or on a lookup of it
/// alone, sends every row the way of that cell.
std::vector<double> mean_margins(const Model& model, std::optional<FixedCell> fixed = {});

}  // namespace boostbin
