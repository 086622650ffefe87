#pragma once

// The training rows' scores while trees are shared. objective/class_halves.hpp has the method.
// Here a row's classes lie side by side, so that it takes a leaf's values, and gives the leaf its
// gradients, as whole vectors.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "cpu/sparse_columns.hpp"
#include "data/targets.hpp"
#include "objective/class_halves.hpp"
#include "runtime/buffer.hpp"
#include "tree/backend.hpp"

namespace boostbin::cpu {

struct ClassRows {
  /// `by_class` lies as `Backend::scores` does. The targets outlive this.
  ClassRows(const Targets& own_targets, size_t own_classes, std::span<const double> by_class);
  /// The scores as they came, with every tree added.
  RowVector<double> by_class() &&;

  /// Adds `owed_values` to the rows, and writes their `terms`, `term_sums` and places in
  /// `gradients`.
  void compute_halves_gradients(std::span<const uint8_t> halves, Range rows, Gradient* gradients);
  /// Adds the rows to their `leaves`. `sums` has for each leaf the classes' gradients, and then
  /// their hessians.
  void add_sums(const ClassSumJob& job, Range rows, std::span<int64_t> sums) const;

  const Targets* targets;
  size_t classes;
  Buffer<double> scores;
  /// Each `softmax_term`, and each row's sum of them.
  Buffer<float> terms;
  Buffer<float> term_sums;
  /// Each row's leaf in the last tree.
  Buffer<uint32_t> leaves;
  /// That tree's `Tree::class_values`, until the scores have them. Those outgrow the cache, so they
  /// wait for the next pass that reads them.
  std::vector<float> owed_values;
};

}  // namespace boostbin::cpu
