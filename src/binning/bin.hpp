#pragma once

#include <cstdint>

#include "base/host_device.hpp"

namespace boostbin {

using Bin = uint16_t;

/// What a back end needs to know of one feature's bins.
struct FeatureBins {
  /// Where the feature's bins start among those of all features.
  uint32_t first = 0;
  /// The last bin is the missing one, whether or not any row is in it.
  uint32_t count = 0;
  /// The bin that a sparse feature does not store.
  Bin common = 0;
  bool categorical = false;
  /// Only numeric features are.
  bool sparse = false;

  [[nodiscard]] BOOSTBIN_HOST_DEVICE constexpr Bin missing() const {
    return static_cast<Bin>(count - 1);
  }
};

/// A number's bin: the first whose upper edge is not below it. There are `cut_count + 2` bins.
BOOSTBIN_HOST_DEVICE Bin find_bin(float value, const float* cuts, uint32_t cut_count) {
  if (__builtin_isnan(value)) return static_cast<Bin>(cut_count + 1);
  uint32_t low = 0;
  for (uint32_t high = cut_count; low < high;) {
    const uint32_t middle = (low + high) / 2;
    if (cuts[middle] < value) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return static_cast<Bin>(low);
}

/// A category's bin, from its feature's table of them.
BOOSTBIN_HOST_DEVICE Bin category_bin(float value, const Bin* bins, Bin missing) {
  return __builtin_isnan(value) ? missing : bins[static_cast<uint32_t>(value)];
}

}  // namespace boostbin
