#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "binning/bin_matrix.hpp"
#include "cpu/sparse_columns.hpp"
#include "tree/backend.hpp"

namespace boostbin::cpu {

/// A split in the form that is quickest to apply: the set of bins that go left.
struct Route {
  uint32_t feature = 0;
  BitField left_bins;
};

/// Sends the rows of one matrix left or right.
class Router {
 public:
  explicit Router(const BinMatrix& matrix) : matrix_(matrix), sparse_(matrix) {}

  [[nodiscard]] const SparseColumns& sparse_columns() const { return sparse_; }

  [[nodiscard]] Route prepare(const Split& split) const;
  /// As `partition_rows`. All of `rows` lie in `block`.
  uint32_t divide(const Route& route, Range block, std::span<uint32_t> rows, uint32_t* pairs) const;

 private:
  uint32_t divide_sparse(const Route& route, Range block, std::span<uint32_t> rows,
                         uint32_t* pairs) const;

  const BinMatrix& matrix_;
  SparseColumns sparse_;
};

}  // namespace boostbin::cpu
