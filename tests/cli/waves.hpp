#pragma once

#include <cmath>
#include <cstdint>
#include <string>

#include "base/random.hpp"

namespace boostbin {

/// A table with a positive label `y` that rises and falls with `x`, a noisy `z` with gaps, a
/// category `kind`, and the labels `hit` (0 or 1) and `grade` (three classes) made from `y`.
inline std::string waves_csv(uint32_t rows, uint64_t seed = 1) {
  std::string csv = "x,z,kind,y,hit,grade\n";
  for (uint32_t row = 0; row < rows; ++row) {
    const RandomKey key = RandomKey(seed).child(row);
    const double x = 20 * key.unit(0);
    const double z = key.unit(1);
    const uint32_t kind = key.below(2, 12);
    const double y = 25 + (x * std::sin(x)) + x + (8 * z) + (kind % 3) + (9 * key.unit(3));
    csv += std::to_string(x) + ',' + (key.unit(4) < 0.1F ? "" : std::to_string(z)) + ",k" +
           std::to_string(kind) + ',' + std::to_string(y) + (y > 42 ? ",1," : ",0,") +
           (y > 48   ? "high\n"
            : y > 38 ? "middle\n"
                     : "low\n");
  }
  return csv;
}

}  // namespace boostbin
