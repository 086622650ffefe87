#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/buffer.hpp"
#include "cpu/sparse_columns.hpp"

namespace boostbin::cpu {

/// Consecutive rows that one task works on. They never leave it, all the way down a tree, so its
/// slices of the columns and scores stay in cache.
struct Block {
  Range rows;
  /// For each node, its places in `RowOrder`. A node's range covers those of its children.
  std::vector<Range> nodes;
};

std::vector<Block> make_blocks(uint32_t rows);

/// The sampled rows of the tree being grown, grouped by node within each block.
struct RowOrder {
  std::vector<Block> blocks;
  Buffer<uint32_t> rows;
  /// Each row's narrow integers travel with it, which spares histograms a second cache miss.
  Buffer<uint32_t> pairs;
  /// In wide mode the integers lie here instead, by row number.
  Buffer<int64_t> wide_gradients;
  Buffer<int64_t> wide_hessians;

  [[nodiscard]] size_t node_rows(uint32_t node) const {
    size_t count = 0;
    for (const Block& block : blocks) count += block.nodes[node].size();
    return count;
  }
};

}  // namespace boostbin::cpu
