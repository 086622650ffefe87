#pragma once

// The sums of gradients in a grown tree's leaves, and the other passes over all classes that a
// shared tree needs. objective/class_halves.hpp has that method.

#include <cstddef>
#include <cstdint>
#include <span>

#include "cuda/scores.hpp"
#include "cuda/stream.hpp"
#include "cuda/targets.hpp"
#include "objective/class_halves.hpp"
#include "tree/backend.hpp"

namespace boostbin::cuda {

/// What turns a row's margin into a probability.
struct SoftmaxRow {
  double largest = 0;
  float sum = 0;
};

struct ClassRows {
  DeviceTargets targets;
  /// Class by class.
  DeviceSpan<const double> scores;
  SoftmaxRow* softmax = nullptr;
};

struct SharedLeaves {
  /// Each node's `GrownNode::leaf`.
  const uint32_t* numbers = nullptr;
  /// Laid out as `Tree::class_values`.
  const float* values = nullptr;
  size_t classes = 0;
};

/// Each node's `GrownNode::leaf`, which lasts until the stream's next wait.
const uint32_t* send_leaf_numbers(Stream& stream, const GrownTree& tree);

/// Sets `gradients`, and the rows' `softmax`.
void halves_gradients(Stream& stream, const ClassRows& rows, std::span<const uint8_t> halves,
                      DeviceSpan<Gradient> gradients);

/// Sets `sums`, as `Backend::sum_leaves` does, from the node in which each row ends.
void sum_leaves(Stream& stream, DeviceSpan<const Gradient> gradients, const Turn& turn,
                SumScales scales, const uint32_t* ends, DeviceSpan<LeafSums> sums);

/// Sets `sums`, as `Backend::sum_classes` lays them out, from the node in which each row ends.
void sum_classes(Stream& stream, const ClassRows& rows, const ClassSumJob& job,
                 DeviceSpan<const uint32_t> ends, const uint32_t* leaf_numbers,
                 DeviceSpan<LeafSums> sums);

/// `scores` lie class by class.
void add_class_values(Stream& stream, const DeviceTree& tree, const SharedLeaves& leaves,
                      DeviceSpan<double> scores);

}  // namespace boostbin::cuda
