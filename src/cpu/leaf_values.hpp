#pragma once

// Adds to each row's score the value of a leaf that has been found.

#include <cstddef>
#include <cstdint>
#include <span>

namespace boostbin::cpu {

inline void add_leaf_values(std::span<const uint32_t> leaves, const double* values,
                            double* __restrict scores) {
#pragma GCC unroll 4
  for (size_t row = 0; row < leaves.size(); ++row) scores[row] += values[leaves[row]];
}

/// Each row's place in a tree, and each place's value.
struct SweptTree {
  const uint8_t* places = nullptr;
  std::span<const double> values;
};

/// The trees are added in order.
void add_swept_values(std::span<const SweptTree> trees, std::span<double> scores);

}  // namespace boostbin::cpu
