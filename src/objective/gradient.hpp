#pragma once

#include <cstdint>

#include "base/portable_math.hpp"

namespace boostbin {

/// The first and second derivatives of a row's loss at its margin. The hessian is not negative.
struct Gradient {
  float first = 0;
  float second = 0;
};

/// A gradient's sizes as integers. They sort as the floats do, with NaN above infinity.
struct GradientSizes {
  int32_t first = 0;
  int32_t second = 0;

  BOOSTBIN_HOST_DEVICE static GradientSizes of(const Gradient& gradient) {
    return {copy_bits<int32_t>(gradient.first) & 0x7fffffff,
            copy_bits<int32_t>(gradient.second) & 0x7fffffff};
  }
  BOOSTBIN_HOST_DEVICE static GradientSizes larger(GradientSizes one, GradientSizes other) {
    return {one.first > other.first ? one.first : other.first,
            one.second > other.second ? one.second : other.second};
  }
  [[nodiscard]] Gradient as_floats() const {
    return {copy_bits<float>(first), copy_bits<float>(second)};
  }
};

}  // namespace boostbin
