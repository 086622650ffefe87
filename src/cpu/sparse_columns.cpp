#include "cpu/sparse_columns.hpp"

#include <algorithm>
#include <utility>

#include "runtime/parallel.hpp"

namespace boostbin::cpu {

SparseColumns::SparseColumns(const BinMatrix& matrix, Cluster& cluster) : row_count_(matrix.rows) {
  const SparseRows& sparse = matrix.sparse;
  if (sparse.row_starts.empty()) return;
  const size_t bins = matrix.cuts.total_bins();
  // A counting sort, in stripes of rows. Each stripe needs a counter for every bin.
  const size_t stripes = std::clamp<size_t>(sparse.entries.size() / (8 * bins), 1, worker_count());
  std::vector<std::vector<uint64_t>> places(stripes, std::vector<uint64_t>(bins));
  const auto for_each_entry = [&](uint32_t first, uint32_t count, auto&& use) {
    parallel_for(stripes, [&](size_t stripe) {
      uint64_t* place = places[stripe].data();
      const size_t end = (stripe + 1) * matrix.rows / stripes;
      for (size_t row = stripe * matrix.rows / stripes; row < end; ++row) {
        for (const uint32_t entry : sparse.row(row)) {
          if (entry - first < count) use(place[entry], row);
        }
      }
    });
  };

  for_each_entry(0, bins, [](uint64_t& count, size_t /*row*/) { ++count; });
  uint64_t total = 0;
  for (size_t entry = 0; entry < bins; ++entry) {
    starts_.push_back(total);
    for (std::vector<uint64_t>& place : places) total += std::exchange(place[entry], total);
  }
  starts_.push_back(total);
  all_starts_ = starts_;
  cluster.allreduce_counts(all_starts_);

  // The lists are all written at once, so under a memory limit it is a few at a time.
  rows_ = Buffer<uint32_t>(total);
  const size_t reach = items_within_reach(sizeof(uint32_t));
  for (size_t first = 0, end = 0; first < bins; first = end) {
    for (++end; end < bins && starts_[end + 1] - starts_[first] <= reach;) ++end;
    for_each_entry(first, end - first, [&](uint64_t& place, size_t row) {
      rows_[place++] = static_cast<uint32_t>(row);
    });
  }
}

std::span<const uint32_t> SparseColumns::rows_from(uint32_t entry, uint32_t first_row) const {
  const std::span<const uint32_t> all = rows(entry);
  // Each step of a search would miss the cache, so it starts where an even spread puts the row.
  size_t low = all.size() * first_row / row_count_;
  size_t high = low;
  for (size_t reach = 16; low > 0 && all[low - 1] >= first_row; reach *= 2) {
    high = low;
    low -= std::min(reach, low);
  }
  for (size_t reach = 16; high < all.size() && all[high] < first_row; reach *= 2) {
    low = high;
    high = std::min(high + reach, all.size());
  }
  return {std::lower_bound(all.begin() + low, all.begin() + high, first_row), all.end()};
}

}  // namespace boostbin::cpu
