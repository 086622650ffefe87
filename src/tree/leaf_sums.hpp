#pragma once

// The sums from which a leaf gets its value once the tree is grown, on both devices. They are
// integers, so they add up alike in any order.

#include <cstdint>

#include "base/host_device.hpp"
#include "base/portable_math.hpp"
#include "objective/gradient.hpp"

namespace boostbin {

/// Powers of two that keep the sums of all rows under 2^51.
struct SumScales {
  double gradient = 1;
  double hessian = 1;
};

struct LeafSums {
  int64_t gradient = 0;
  int64_t hessian = 0;

  /// One row's, rounded to the nearest.
  BOOSTBIN_HOST_DEVICE static LeafSums of(Gradient row, SumScales scales) {
    // Adding this leaves a whole number in the low bits, on any SIMD target.
    constexpr double shift = 0x1.8p52;
    return {copy_bits<int64_t>((row.first * scales.gradient) + shift) - copy_bits<int64_t>(shift),
            copy_bits<int64_t>((row.second * scales.hessian) + shift) - copy_bits<int64_t>(shift)};
  }
  BOOSTBIN_HOST_DEVICE void operator+=(const LeafSums& other) {
    gradient += other.gradient;
    hessian += other.hessian;
  }
  bool operator==(const LeafSums&) const = default;
};

}  // namespace boostbin
