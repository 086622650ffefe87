#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "binning/bin_matrix.hpp"
#include "runtime/buffer.hpp"

namespace boostbin::cpu {

struct Range {
  uint32_t begin = 0;
  uint32_t end = 0;

  [[nodiscard]] uint32_t size() const { return end - begin; }
};

/// The sparse entries turned round: for each bin of a sparse feature, the rows in it.
class SparseColumns {
 public:
  /// Collective.
  SparseColumns(const BinMatrix& matrix, Cluster& cluster);

  /// The rows of all ranks in some bins, from `entry` on. A layout that rests on these alone is the
  /// same on each rank.
  [[nodiscard]] size_t count(uint32_t entry, uint32_t bins = 1) const {
    return all_starts_[entry + bins] - all_starts_[entry];
  }

  /// Rising. `entry` is `FeatureBins::first` plus the bin.
  [[nodiscard]] std::span<const uint32_t> rows(uint32_t entry) const {
    return {&rows_[starts_[entry]], &rows_[starts_[entry + 1]]};
  }
  /// Calls `visit` with each of those that lie `within` a range, counted from its start.
  void for_each_row(uint32_t entry, Range within, auto&& visit) const {
    for (const uint32_t row : rows_from(entry, within.begin)) {
      if (row >= within.end) return;
      visit(row - within.begin);
    }
  }
  /// The rows of all the feature's stored bins, bin by bin.
  [[nodiscard]] std::span<const uint32_t> rows(const FeatureBins& feature) const {
    return {&rows_[starts_[feature.first]], &rows_[starts_[feature.first + feature.count]]};
  }

 private:
  [[nodiscard]] std::span<const uint32_t> rows_from(uint32_t entry, uint32_t first_row) const;

  uint32_t row_count_;
  std::vector<uint64_t> starts_;
  std::vector<uint64_t> all_starts_;
  Buffer<uint32_t> rows_;
};

}  // namespace boostbin::cpu
