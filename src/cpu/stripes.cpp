#include "cpu/stripes.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "cpu/row_order.hpp"
#include "runtime/pager.hpp"
#include "runtime/parallel.hpp"

namespace boostbin::cpu {

size_t stripes_of(const Tile& tile, size_t rows) {
  const size_t bins =
      tile.is_sparse() ? sizeof(uint64_t) + (tile.row_cost * sizeof(uint32_t)) : tile.dense.stride;
  return 1 + (rows / items_within_reach(bins + sizeof(BlockRow) + sizeof(uint32_t)));
}

void run_by_stripes(std::vector<StripedTask>& tasks,
                    const std::function<void(const StripedTask&)>& run) {
  const auto run_all = [&](std::span<const StripedTask> some) {
    parallel_for(some.size(), [&](size_t index) { run(some[index]); });
  };
  Pager* const pager = Pager::active();
  if (pager == nullptr) return run_all(tasks);

  const auto place = [](const StripedTask& task) { return std::pair(task.tile, task.stripe); };
  std::ranges::stable_sort(tasks, {}, place);
  pager->expect_arrays(0);
  for (auto first = tasks.begin(); first != tasks.end();) {
    const auto end = std::ranges::upper_bound(first, tasks.end(), place(*first), {}, place);
    pager->evict_for(items_within_reach(1));
    run_all({std::exchange(first, end), end});
  }
}

}  // namespace boostbin::cpu
