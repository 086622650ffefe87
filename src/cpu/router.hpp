#pragma once

// Traversal of binned rows: through one split, and through a whole tree.

#include <cstdint>
#include <span>
#include <vector>

#include "binning/bin_matrix.hpp"
#include "cpu/partition.hpp"
#include "cpu/row_order.hpp"
#include "cpu/sparse_columns.hpp"
#include "tree/backend.hpp"

namespace boostbin::cpu {

/// A split in the form that is quickest to apply: 1 for each bin that goes left, else 0.
struct Route {
  uint32_t feature = 0;
  std::vector<uint8_t> goes_left;
};

/// Applies splits to the rows of one matrix, dense or sparse.
class Router {
 public:
  Router(const BinMatrix& matrix, Cluster& cluster) : matrix_(matrix), sparse_(matrix, cluster) {}

  [[nodiscard]] const SparseColumns& sparse_columns() const { return sparse_; }

  [[nodiscard]] Route prepare(const Split& split) const;
  /// For the rows of `block`, which starts on an even row. Valid until this thread's next call.
  [[nodiscard]] RowTest test(const Route& route, Range block) const;

 private:
  const BinMatrix& matrix_;
  SparseColumns sparse_;
};

/// Takes rows down a finished tree, a block at a time.
class LeafFinder {
 public:
  /// `divided` marks the nodes whose rows were divided during growth.
  LeafFinder(const GrownTree& tree, const Router& router, std::vector<bool> divided);

  /// Finds the leaves of all of `block`, and writes them to `leaves` from its first row on.
  void from_root(const Router& router, Range block, uint32_t* leaves) const;
  /// The same where growth has done most of the work, because `order` holds every row.
  void from_order(const Router& router, const Block& block, RowOrder& order,
                  uint32_t* leaves) const;

  void add_values(std::span<const uint32_t> leaves, double* scores) const;

 private:
  /// `known` are the block's node ranges in `rows`, or empty if nothing is divided yet.
  void descend(const Router& router, Range block, BlockRow* rows, std::span<const Range> known,
               uint32_t* leaves) const;

  std::vector<bool> divided_;
  std::vector<uint32_t> left_;
  std::vector<double> values_;
  std::vector<Route> routes_;
};

}  // namespace boostbin::cpu
