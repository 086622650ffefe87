#include "cpu/row_order.hpp"

#include <algorithm>

#include "base/parallel.hpp"

namespace boostbin::cpu {

std::vector<Block> make_blocks(uint32_t rows) {
  constexpr size_t smallest = 2048;

  // A whole number of blocks for each thread, in whole cache lines of every array.
  const size_t threads = worker_count();
  const size_t count = threads * (((rows - 1) / (threads * most_block_rows)) + 1);
  const size_t size = std::clamp(((rows / count) + 128) / 128 * 128, smallest, most_block_rows);
  std::vector<Block> blocks;
  for (size_t begin = 0; begin < rows; begin += size) {
    const size_t end = std::min<size_t>(begin + size, rows);
    blocks.push_back({.rows = {static_cast<uint32_t>(begin), static_cast<uint32_t>(end)}});
  }
  return blocks;
}

}  // namespace boostbin::cpu
