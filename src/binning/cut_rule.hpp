#pragma once

// Where a column's cuts go, given its sorted sample.

#include <cstdint>

#include "base/host_device.hpp"

namespace boostbin {

/// A sample in rising order, with one entry for each distinct value.
struct DistinctValues {
  const float* values = nullptr;
  const uint64_t* weights = nullptr;
  uint32_t count = 0;
};

/// An edge `low <= edge < high`, midway where floats allow.
BOOSTBIN_HOST_DEVICE float edge_between(float low, float high) {
  const auto middle = static_cast<float>((double{low} + double{high}) / 2);
  return middle < high ? middle : low;
}

/// Writes fewer than `bins` cuts and returns their number. Few values get a bin each. Otherwise
/// bins get equal weight, and no value counts for more than two bins: that is enough to set it
/// apart, and leaves the other bins to the values that need them.
BOOSTBIN_HOST_DEVICE uint32_t place_cuts(const DistinctValues& sample, uint32_t bins, float* cuts) {
  if (sample.count <= bins) {
    for (uint32_t index = 1; index < sample.count; ++index) {
      cuts[index - 1] = edge_between(sample.values[index - 1], sample.values[index]);
    }
    return sample.count == 0 ? 0 : sample.count - 1;
  }

  // Capping weights lowers the total and so the cap; a few passes come close enough.
  constexpr int most_passes = 4;
  uint64_t cap = ~uint64_t{0};
  uint64_t total = 0;
  for (int pass = 1;; ++pass) {
    uint64_t heaviest = 0;
    total = 0;
    for (uint32_t index = 0; index < sample.count; ++index) {
      const uint64_t weight = sample.weights[index] < cap ? sample.weights[index] : cap;
      heaviest = weight > heaviest ? weight : heaviest;
      total += weight;
    }
    const uint64_t two_bins = (2 * total / bins) + 1;
    if (heaviest <= two_bins || pass == most_passes) break;
    cap = two_bins;
  }

  // A value falls in the bin that holds the middle of its weight.
  const double bins_per_weight = static_cast<double>(bins) / static_cast<double>(total);
  uint32_t cut_count = 0;
  uint32_t previous_bin = 0;
  uint64_t before = 0;
  for (uint32_t index = 0; index < sample.count; ++index) {
    const uint64_t weight = sample.weights[index] < cap ? sample.weights[index] : cap;
    const double middle = static_cast<double>((2 * before) + weight) / 2;
    const auto bin = static_cast<uint32_t>(middle * bins_per_weight);
    if (index > 0 && bin != previous_bin && bin < bins) {
      cuts[cut_count++] = edge_between(sample.values[index - 1], sample.values[index]);
    }
    previous_bin = bin;
    before += weight;
  }
  return cut_count;
}

}  // namespace boostbin
