#pragma once

// The constants that minimise a loss, where no formula gives them.

#include <cmath>
#include <span>

namespace boostbin {

struct Residual {
  double value = 0;
  double weight = 1;
};

/// The minimiser of the pinball loss, or the middle of the range of minimisers. Reorders
/// `residuals`, which is not empty. Takes linear time.
double weighted_quantile(std::span<Residual> residuals, double quantile);

/// The minimiser of Huber's loss.
double huber_centre(std::span<const Residual> residuals, double delta);

struct Slope {
  double first = 0;
  double second = 0;
};

/// The minimiser within [low, high] of a convex loss whose derivatives at x are `slope_at(x)`.
/// Takes Newton steps from `start`, and halves the range when one would leave it.
double minimise(double start, double low, double high, auto&& slope_at) {
  double x = start;
  for (int attempt = 0; attempt < 200; ++attempt) {
    const Slope slope = slope_at(x);
    if (slope.first == 0) break;
    (slope.first > 0 ? high : low) = x;
    const double newton = x - (slope.first / slope.second);
    if (std::abs(newton - x) <= 1e-12 * std::abs(x)) break;
    const double next = newton > low && newton < high ? newton : (low + high) / 2;
    if (next == x) break;
    x = next;
  }
  return x;
}

}  // namespace boostbin
