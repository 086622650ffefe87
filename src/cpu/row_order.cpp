#include "cpu/row_order.hpp"

#include <algorithm>
#include <atomic>

#include "runtime/parallel.hpp"

namespace boostbin::cpu {

std::vector<Block> make_blocks(uint32_t rows) {
  constexpr size_t smallest = 2048;
  if (rows == 0) return {};

  // A whole number of blocks for each thread, in whole cache lines of every array.
  const size_t threads = free_workers();
  const size_t count = threads * (((rows - 1) / (threads * most_block_rows)) + 1);
  const size_t size = std::clamp(((rows / count) + 128) / 128 * 128, smallest, most_block_rows);
  std::vector<Block> blocks;
  for (size_t begin = 0; begin < rows; begin += size) {
    const size_t end = std::min<size_t>(begin + size, rows);
    blocks.push_back({.rows = {static_cast<uint32_t>(begin), static_cast<uint32_t>(end)},
                      .first_gradient = static_cast<uint32_t>(begin)});
  }
  return blocks;
}

void for_each_block(size_t count, const std::function<void(size_t)>& task) {
  if (count == 1 || free_workers() == 1) return parallel_for(count, task);
  struct alignas(64) Progress {
    std::atomic<size_t> taken = 0;
  };
  std::vector<Progress> progress(std::min(count, worker_count()));
  parallel_for(progress.size(), [&](size_t /*turn*/) {
    for (size_t step = 0; step < progress.size(); ++step) {
      const size_t range = (worker_index() + step) % progress.size();
      const size_t begin = range * count / progress.size();
      const size_t end = (range + 1) * count / progress.size();
      for (size_t index = 0; (index = begin + progress[range].taken++) < end;) task(index);
    }
  });
}

}  // namespace boostbin::cpu
