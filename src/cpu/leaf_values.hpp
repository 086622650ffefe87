#pragma once

// Between rows and the leaves that they have been found in: values go to the rows' scores, and
// gradients to the leaves' sums.

#include <cstddef>
#include <cstdint>
#include <span>

#include "cpu/prefetch.hpp"
#include "tree/leaf_sums.hpp"

namespace boostbin::cpu {

inline void add_leaf_values(std::span<const uint32_t> leaves, const double* values,
                            double* __restrict scores) {
#pragma GCC unroll 4
  for (size_t row = 0; row < leaves.size(); ++row) {
    prefetch_page_ahead(scores + row);
    scores[row] += values[leaves[row]];
  }
}

/// Each row's place in a tree, and each place's value.
struct SweptTree {
  const uint8_t* places = nullptr;
  std::span<const double> values;
};

/// The trees are added in order.
void add_swept_values(std::span<const SweptTree> trees, std::span<double> scores);

/// Adds each row's gradient to the sums of its leaf.
void add_leaf_sums(std::span<const uint8_t> leaves, const Gradient* gradients, SumScales scales,
                   std::span<LeafSums> sums);
void add_leaf_sums(std::span<const uint32_t> leaves, const Gradient* gradients, SumScales scales,
                   std::span<LeafSums> sums);

}  // namespace boostbin::cpu
