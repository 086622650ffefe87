#pragma once

// Numbers that float32 cannot tell apart, such as seconds since 1970 or tiny p-values. Trees need
// only their order, so such a column keeps float64 edges, and its cell is a number's rank among
// them. Every later stage then works in float32, as for any other column.

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace boostbin {

/// How many edges lie below `value`. Ranks count from that of 0, which a sparse row leaves out.
inline float ranked_cell(std::span<const double> edges, double value) {
  if (std::isnan(value)) return NAN;
  return static_cast<float>(std::ranges::lower_bound(edges, value) -
                            std::ranges::lower_bound(edges, 0.0));
}

/// The highest number whose cell is at most `threshold`. With no edges, that is the threshold.
inline double ranked_value(std::span<const double> edges, float threshold) {
  if (edges.empty() || std::isnan(threshold)) return threshold;
  const double rank = std::floor(double{threshold}) +
                      static_cast<double>(std::ranges::lower_bound(edges, 0.0) - edges.begin());
  if (rank >= 0 && rank < static_cast<double>(edges.size()))
    return edges[static_cast<size_t>(rank)];
  return std::copysign(std::numeric_limits<double>::infinity(), rank);
}

}  // namespace boostbin
