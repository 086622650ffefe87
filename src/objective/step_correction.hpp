#pragma once

#include <algorithm>

#include "base/portable_math.hpp"

namespace boostbin {

/// Turns a leaf's Newton step into the step that arrives at the mean of its labels. Boosting has no
/// need of it, since later rounds mend an overshoot, but a forest's trees each get one step only.
/// It keeps the order of steps, and so the monotone constraints.
struct StepCorrection {
  double high = 0;
  double low = 0;

  [[nodiscard]] double operator()(double newton_step) const {
    // Without `l2`, a leaf of one class or of no events would have an infinite step.
    constexpr double least_factor = 1e-3;
    return portable_log(std::max(1 + (high * newton_step), least_factor) /
                        std::max(1 + (low * newton_step), least_factor));
  }
};

}  // namespace boostbin
