#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpu/router.hpp"
#include "cpu/row_order.hpp"
#include "tree/backend.hpp"

namespace boostbin::cpu {

/// Takes rows down a finished tree, a block at a time.
class LeafFinder {
 public:
  LeafFinder(const GrownTree& tree, const Router& router);

  /// Finds the leaves of all of `block`, and writes them to `leaves` from its first row on.
  void from_root(const Router& router, Range block, uint32_t* leaves) const;
  /// The same where growth has done most of the work: `order` holds every row, and has divided
  /// the nodes that `divided` marks.
  void from_order(const Router& router, const Block& block, RowOrder& order,
                  const std::vector<bool>& divided, uint32_t* leaves) const;

  void add_values(std::span<const uint32_t> leaves, double* scores) const;

 private:
  struct Visit {
    uint32_t node = 0;
    Range places;
  };

  /// `split(visit)` returns the place where the node's right child starts.
  void descend(Range block, Range places, const uint32_t* rows, uint32_t* leaves,
               auto&& split) const;

  std::vector<uint32_t> left_;
  std::vector<double> values_;
  std::vector<Route> routes_;
};

}  // namespace boostbin::cpu
