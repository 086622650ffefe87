#pragma once

#include <cstdint>

namespace boostbin {

/// The first and second derivatives of a row's loss at its margin. The hessian is not negative.
struct Gradient {
  float first = 0;
  float second = 0;
};

/// A loss whose gradient depends on one row alone, so that every device can work it out.
struct PointwiseLoss {
  enum class Kind : uint8_t {
    squared,
    absolute,
    huber,
    quantile,
    poisson,
    gamma,
    tweedie,
    binary,
    softmax
  };

  Kind kind = Kind::squared;
  /// Huber's delta, the quantile, Tweedie's power, or the softmax's hessian factor K / (K - 1).
  double parameter = 0;
};

}  // namespace boostbin
