#pragma once

// Functions built from IEEE operations alone. The standard library's differ in the last bit between
// machines, which would change the model.

#include <cstdint>

#include "base/host_device.hpp"

namespace boostbin {

template <typename To, typename From>
BOOSTBIN_HOST_DEVICE To copy_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
}

template <typename T>
BOOSTBIN_HOST_DEVICE constexpr T clamp(T value, T low, T high) {
  const T raised = value < low ? low : value;
  return raised > high ? high : raised;
}

/// e^x to about two units in the last place, held within e^-80 and e^80.
BOOSTBIN_HOST_DEVICE float portable_exp(float x) {
  x = clamp(x, -80.0F, 80.0F);
  // Adding 1.5 * 2^23 rounds to a whole number and leaves it in the low bits.
  const float shifted = (x * 1.44269504F) + 0x1.8p23F;
  const float twos = shifted - 0x1.8p23F;
  // ln 2 comes in two parts, so that the first product is exact.
  const float rest = (x - (twos * 0x1.62e4p-1F)) - (twos * 0x1.7f7d1cp-20F);
  float series = 1.0F / 720;
  series = (series * rest) + (1.0F / 120);
  series = (series * rest) + (1.0F / 24);
  series = (series * rest) + (1.0F / 6);
  series = (series * rest) + 0.5F;
  series = (series * rest) + 1;
  series = (series * rest) + 1;
  return series * copy_bits<float>((copy_bits<uint32_t>(shifted) + 127) << 23);
}

}  // namespace boostbin
