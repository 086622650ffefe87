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

/// What each word of a text counts for, so that a long text weighs no more than a short one.
inline double word_scale(size_t words) {
  return words == 0 ? 0 : 1 / std::sqrt(static_cast<double>(words));
}

/// A row's word score. Its words must come in the order of their keys.
struct WordSum {
  double sum = 0;
  size_t words = 0;

  void add(float weight) {
    sum += weight;
    ++words;
  }
  [[nodiscard]] float score() const { return static_cast<float>(sum * word_scale(words)) + 0.0F; }
};

}  // namespace boostbin
