#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>

#include "cpu/row_order.hpp"
#include "data/targets.hpp"
#include "objective/gradient.hpp"
#include "objective/pointwise.hpp"
#include "tree/fixed_point.hpp"

namespace boostbin::cpu {

/// Scores and gradients lie output by output, with room for all rows.
struct GradientJob {
  std::span<const PointwiseLoss> losses;
  const Targets* targets = nullptr;
  const double* scores = nullptr;
  Gradient* gradients = nullptr;
};

void compute_gradients(const GradientJob& job, const Block& block);

/// The largest size of each derivative; NaN is larger than any.
Gradient largest_sizes(std::span<const Gradient> gradients);

struct RootSums {
  Sums sums;
  /// Of the sizes of narrow gradients.
  int64_t sizes = 0;

  RootSums operator+(const RootSums& other) const {
    return {sums + other.sums, sizes + other.sizes};
  }
  /// Whether the narrow integers of any of these rows add up within 32 bits each.
  [[nodiscard]] bool fits_one_plane() const {
    // The sum of the positive gradients, or of the negative ones.
    const int64_t furthest = (sizes + std::abs(sums.gradient)) / 2;
    return std::max(furthest, sums.hessian) <= INT32_MAX;
  }
};

/// Samples and quantises a block's rows into the root of `order`, and returns their sums.
/// `gradients` are the tree's output's.
RootSums quantise_block(const Quantiser& quantiser, const Gradient* gradients, Block& block,
                        RowOrder& order);

}  // namespace boostbin::cpu
