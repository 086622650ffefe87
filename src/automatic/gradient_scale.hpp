#pragma once

#include <cmath>
#include <cstddef>

#include "boostbin/parameters.hpp"
#include "features/problem.hpp"

namespace boostbin {

/// With fewer effective rows, trials differ mostly by chance.
constexpr double scarce_rows = 400;

/// About the standard error of the difference between two trials' losses.
inline double chance_difference(double loss, double effective_rows) {
  return 0.25 * std::abs(loss) / std::sqrt(effective_rows);
}

struct GradientScale {
  size_t outputs = 0;
  /// The hessian of the fewest rows that say anything: one row if gradients are all of a size, and
  /// more if a few outweigh the rest, as with rare events. It follows weights and units.
  double unit = 1;
  /// How many independent rows with gradients of one size would say as much as these do. With rare
  /// events it is four for each.
  double effective_rows = 0;

  [[nodiscard]] bool is_scarce() const { return effective_rows < scarce_rows; }
};

/// Collective. From the gradients before any tree.
GradientScale measure_gradients(const TaskParameters& task, const Problem& problem);

}  // namespace boostbin
