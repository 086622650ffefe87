#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "cuda/stream.hpp"
#include "objective/gradient.hpp"
#include "objective/pointwise.hpp"
#include "tree/backend.hpp"

namespace boostbin::cuda {

struct DeviceTargets {
  DeviceSpan<const double> labels;
  /// Empty when all are 1.
  DeviceSpan<const float> weights;
};

/// Scores and gradients lie output by output, with a loss for each.
void compute_gradients(Stream& stream, std::span<const PointwiseLoss> losses, DeviceTargets targets,
                       DeviceSpan<const double> scores, DeviceSpan<Gradient> gradients);

/// Of one output's gradients. Waits.
GradientSummary summarise(Stream& stream, DeviceSpan<const Gradient> gradients,
                          std::span<const uint32_t> probe_rows);

}  // namespace boostbin::cuda
