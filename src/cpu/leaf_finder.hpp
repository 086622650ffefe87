#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "cpu/bin_sweep.hpp"
#include "cpu/router.hpp"
#include "cpu/row_order.hpp"
#include "tree/backend.hpp"

namespace boostbin::cpu {

/// The rows of one matrix that a task takes down a tree.
struct Descent {
  const Router* router = nullptr;
  Range rows;
  /// Where growth has done most of the work, because it had every row: the order, and the block's
  /// nodes in it.
  BlockRow* order = nullptr;
  std::span<const Range> nodes;
};

/// Takes rows down a finished tree, a block at a time, by a sweep or by partitions.
class LeafFinder {
 public:
  /// `divided` marks the nodes whose rows were divided during growth.
  LeafFinder(const GrownTree& tree, const Router& router, std::vector<bool> divided);

  /// Writes each row's node to `leaves`, from the first row on.
  void find(const Descent& descent, uint32_t* leaves) const;
  /// Adds each row's gradient, from the first row on, to its node's sums.
  void add_sums(const Descent& descent, const Gradient* gradients, SumScales scales,
                std::span<LeafSums> sums) const;
  /// Adds each row's value in each of `trees`, in order, to `scores`, from the first row on.
  static void add_values(std::span<const LeafFinder* const> trees, const Descent& descent,
                         double* scores);

 private:
  [[nodiscard]] bool sweeps(const Descent& descent) const;
  /// These two are valid until this thread's next call.
  [[nodiscard]] std::span<const uint8_t> places_of(const Descent& descent) const;
  [[nodiscard]] std::span<const uint32_t> nodes_of(const Descent& descent) const;
  void descend(const Descent& descent, uint32_t* leaves) const;

  const GrownTree& tree_;
  std::vector<bool> divided_;
  BinSweep sweep_;
  std::vector<double> by_node_;
  std::vector<double> by_place_;
  /// Made when a block first needs them.
  mutable std::vector<Route> routes_;
  mutable std::once_flag routes_made_;
};

}  // namespace boostbin::cpu
