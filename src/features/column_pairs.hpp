#pragma once

// Which pairs of categorical columns say more about the label together than apart.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "binning/bin_matrix.hpp"
#include "objective/gradient.hpp"

namespace boostbin {

struct ColumnPair {
  std::array<uint32_t, 2> columns{};
  /// The evidence for the pair, in standard deviations of what chance would give.
  double evidence = 0;
};

/// The pairs of `columns` that are `allowed` and show clear evidence, the best first. `gradients`
/// has a list for each output. The cost is bounded for any number of columns.
std::vector<ColumnPair> telling_pairs(const Dataset& data, std::span<const uint32_t> columns,
                                      std::span<const std::span<const Gradient>> gradients,
                                      const std::function<bool(uint32_t, uint32_t)>& allowed);

}  // namespace boostbin
