#pragma once

// The gradients of the pointwise losses, for both devices. They have no branches that a compiler
// cannot turn into selects, so loops over rows vectorise.

#include <cstdint>

#include "base/host_device.hpp"
#include "base/portable_math.hpp"
#include "objective/gradient.hpp"

namespace boostbin {

enum class LossKind : uint8_t { squared, poisson, gamma, tweedie, binary, softmax };

/// A loss whose gradient depends on one row alone, so that every device can work it out.
struct PointwiseLoss {
  LossKind kind = LossKind::squared;
  /// Tweedie's power, or the softmax's hessian factor K / (K - 1).
  double parameter = 0;
};

template <LossKind Kind>
BOOSTBIN_HOST_DEVICE Gradient pointwise_gradient(double margin, double label, double parameter) {
  if constexpr (Kind == LossKind::squared) {
    return {static_cast<float>(margin - label), 1};
  } else if constexpr (Kind == LossKind::poisson) {
    const float mean = portable_exp(static_cast<float>(margin));
    return {mean - static_cast<float>(label), mean};
  } else if constexpr (Kind == LossKind::gamma) {
    const float ratio = static_cast<float>(label) * portable_exp(static_cast<float>(-margin));
    return {1 - ratio, ratio};
  } else if constexpr (Kind == LossKind::tweedie) {
    const auto low = static_cast<float>(1 - parameter);
    const auto high = static_cast<float>(2 - parameter);
    const float observed =
        static_cast<float>(label) * portable_exp(low * static_cast<float>(margin));
    const float expected = portable_exp(high * static_cast<float>(margin));
    return {expected - observed, (high * expected) - (low * observed)};
  } else {
    static_assert(Kind == LossKind::binary);
    // Working from the wrong class's probability keeps tiny gradients exact on both sides.
    const float sign = 1 - (2 * static_cast<float>(label));
    const float odds_of_right = portable_exp(-sign * static_cast<float>(margin));
    const float wrong = 1 / (1 + odds_of_right);
    return {sign * wrong, wrong * (odds_of_right * wrong)};
  }
}

BOOSTBIN_HOST_DEVICE Gradient weighted(Gradient gradient, float weight) {
  return {gradient.first * weight, gradient.second * weight};
}

/// One class's term of a softmax's sum. `largest` is the row's largest margin. The terms are added
/// as floats, in class order.
BOOSTBIN_HOST_DEVICE float softmax_term(double margin, double largest) {
  return portable_exp(static_cast<float>(margin - largest));
}

/// A class's gradient, from its term and the sum of all the terms.
BOOSTBIN_HOST_DEVICE Gradient softmax_gradient(float term, float sum, bool is_label,
                                               double hessian_factor) {
  const float probability = term / sum;
  return {probability - (is_label ? 1.0F : 0.0F),
          static_cast<float>(hessian_factor) * probability * (1 - probability)};
}

/// Calls `use.template operator()<Kind>()` for any kind but the softmax.
template <typename Use>
BOOSTBIN_HOST_DEVICE void with_loss_kind(LossKind kind, Use&& use) {
  switch (kind) {
    case LossKind::squared:
      return use.template operator()<LossKind::squared>();
    case LossKind::poisson:
      return use.template operator()<LossKind::poisson>();
    case LossKind::gamma:
      return use.template operator()<LossKind::gamma>();
    case LossKind::tweedie:
      return use.template operator()<LossKind::tweedie>();
    case LossKind::binary:
      return use.template operator()<LossKind::binary>();
    case LossKind::softmax:
      return;
  }
}

}  // namespace boostbin
