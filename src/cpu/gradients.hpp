#pragma once

#include <cstddef>
#include <span>

#include "cpu/row_order.hpp"
#include "data/targets.hpp"
#include "objective/gradient.hpp"
#include "objective/pointwise.hpp"
#include "tree/fixed_point.hpp"

namespace boostbin::cpu {

/// Scores and gradients of all rows, output by output.
struct GradientJob {
  std::span<const PointwiseLoss> losses;
  const Targets* targets = nullptr;
  const double* scores = nullptr;
  Gradient* gradients = nullptr;
};

void compute_gradients(const GradientJob& job, Range rows);

/// The largest size of each derivative; NaN is larger than any.
Gradient largest_sizes(std::span<const Gradient> gradients);

/// Samples and quantises a block's rows into the root of `order`, and returns their sums.
Sums quantise_block(const Quantiser& quantiser, const Gradient* gradients, Block& block,
                    RowOrder& order);

}  // namespace boostbin::cpu
