#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "binning/bin_matrix.hpp"

namespace boostbin::cpu {

struct Range {
  uint32_t begin = 0;
  uint32_t end = 0;

  [[nodiscard]] uint32_t size() const { return end - begin; }
};

/// The sparse entries turned round: for each bin of a sparse feature, the rows in it.
class SparseColumns {
 public:
  explicit SparseColumns(const BinMatrix& matrix);

  /// Rising. `entry` is `FeatureBins::first` plus the bin.
  [[nodiscard]] std::span<const uint32_t> rows(uint32_t entry) const {
    return {&rows_[starts_[entry]], &rows_[starts_[entry + 1]]};
  }
  [[nodiscard]] std::span<const uint32_t> rows(uint32_t entry, Range within) const;
  /// The rows of all the feature's stored bins, bin by bin.
  [[nodiscard]] std::span<const uint32_t> rows(const FeatureBins& feature) const {
    return {&rows_[starts_[feature.first]], &rows_[starts_[feature.first + feature.count]]};
  }

 private:
  std::vector<uint64_t> starts_;
  Buffer<uint32_t> rows_;
};

}  // namespace boostbin::cpu
