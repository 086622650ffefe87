#pragma once

// Traversal of binned rows: through one split.

#include <cstdint>
#include <span>
#include <vector>

#include "binning/bin_matrix.hpp"
#include "cpu/partition.hpp"
#include "cpu/row_order.hpp"
#include "cpu/sparse_columns.hpp"
#include "tree/backend.hpp"

namespace boostbin::cpu {

inline bool sends_left(const Split& split, const FeatureBins& feature, uint32_t bin) {
  return goes_left(bin, feature, split.position, split.missing_goes_left, split.left_bins.view());
}

/// A split in the forms that are quickest to apply.
struct Route {
  uint32_t feature = 0;
  /// 1 for each bin that goes left, else 0.
  std::vector<uint8_t> goes_left;
  /// For a number, the bins that go right.
  Range right_bins;
  /// For a sparse feature, its `Router::uncommon_entries`.
  std::vector<uint32_t> entries;
};

/// Applies splits to the rows of one matrix, dense or sparse.
class Router {
 public:
  Router(const BinMatrix& matrix, Cluster& cluster) : matrix_(matrix), sparse_(matrix, cluster) {}

  [[nodiscard]] const BinMatrix& matrix() const { return matrix_; }
  [[nodiscard]] const SparseColumns& sparse_columns() const { return sparse_; }

  /// The bins of a sparse feature that go the other way from its common one, as entries.
  [[nodiscard]] std::vector<uint32_t> uncommon_entries(const Split& split) const;
  [[nodiscard]] Route prepare(const Split& split) const;
  /// For the rows of `block`. Valid until this thread's next call.
  [[nodiscard]] RowTest test(const Route& route, Range block) const;
  /// As `partition_rows`, for rising rows of `block`.
  uint32_t partition(const Route& route, Range block, std::span<BlockRow> rows) const;

 private:
  const BinMatrix& matrix_;
  SparseColumns sparse_;
};

}  // namespace boostbin::cpu
