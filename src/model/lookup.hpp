#pragma once

// How a row's categories become a looked-up feature, in training and in prediction alike.

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "model/model.hpp"

namespace boostbin {

/// `key` with one more column's cell added. A row's key starts from 0.
inline uint64_t extend_key(uint64_t key, float cell) {
  return (key << 32) | (std::isnan(cell) ? 0 : static_cast<uint32_t>(cell) + 1);
}

inline float look_up(const LookupFeature& feature, uint64_t key) {
  const auto place = std::ranges::lower_bound(feature.keys, key);
  const bool listed = place != feature.keys.end() && *place == key;
  return listed ? feature.values[place - feature.keys.begin()] : feature.fallback;
}

/// The feature's value in a row whose cell in a column is `cell_of(column)`.
float look_up_row(const LookupFeature& feature, auto&& cell_of) {
  uint64_t key = 0;
  for (const uint32_t column : feature.columns) key = extend_key(key, cell_of(column));
  return look_up(feature, key);
}

}  // namespace boostbin
