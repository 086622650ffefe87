#pragma once

// A few very heavy rows say where the model must pass, but nothing about what is typical. So the
// loss keeps the true weights, and every statistic that only steers training truncates them, as in
// truncated importance sampling (Ionides 2008).

#include <cstdint>
#include <limits>

#include "data/targets.hpp"

namespace boostbin {

struct WeightScale {
  /// The mean of the truncated weights.
  double typical = 1;
  /// Where weights are truncated: a multiple of `typical` that grows with the root of the rows.
  /// Infinite if no row is that heavy.
  float cap = std::numeric_limits<float>::infinity();
  uint32_t heavy_rows = 0;
  float heaviest = 1;

  [[nodiscard]] bool has_heavy_rows() const { return heavy_rows > 0; }
  void truncate(Targets& targets) const;
};

/// Collective.
WeightScale measure_weights(const Targets& targets);

}  // namespace boostbin
