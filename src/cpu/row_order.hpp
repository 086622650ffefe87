#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "cpu/sparse_columns.hpp"
#include "runtime/buffer.hpp"

namespace boostbin::cpu {

/// A row's place in its block. At 16 bits, the whole order is small enough to stay in cache.
using BlockRow = uint16_t;
constexpr size_t most_block_rows = size_t{1} << 15;

/// Consecutive rows that one task works on. They never leave it, all the way down a tree, so its
/// slices of the columns and scores stay in cache.
struct Block {
  Range rows;
  /// Where its gradients start. Every turn's lie together in the same memory, which stays in cache.
  uint32_t first_gradient = 0;
  /// For each node, its places in `RowOrder`. A node's range covers those of its children.
  std::vector<Range> nodes;
};

std::vector<Block> make_blocks(uint32_t rows);

/// Calls `task(index)` for `count` blocks. Each thread starts on the same range every time, whose
/// data is then in its own caches, and goes on to help the others.
void for_each_block(size_t count, const std::function<void(size_t)>& task);

/// The sampled rows of the tree being grown, grouped by node within each block.
struct RowOrder {
  std::vector<Block> blocks;
  Buffer<BlockRow> rows;
  /// Each sampled row's integers, by row number: as a narrow pair, or in wide mode apart.
  Buffer<uint32_t> pairs;
  Buffer<int64_t> wide_gradients;
  Buffer<int64_t> wide_hessians;

  [[nodiscard]] size_t node_rows(uint32_t node) const {
    size_t count = 0;
    for (const Block& block : blocks) count += block.nodes[node].size();
    return count;
  }
};

}  // namespace boostbin::cpu
