#include <vector>

#include "cuda/leaf_sums.hpp"
#include "cuda/traversal.cuh"
#include "objective/pointwise.hpp"

namespace boostbin::cuda {
namespace {

/// One leaf's sums, in the words that shared memory can add to.
struct LeafWords {
  uint32_t gradient_low = 0;
  uint32_t gradient_high = 0;
  uint32_t hessian_low = 0;
  uint32_t hessian_high = 0;
};

/// Later leaves are summed in global memory, where so many seldom collide.
constexpr uint32_t most_shared_leaves = 1024;

BOOSTBIN_DEVICE int64_t joined_words(uint32_t low, uint32_t high) {
  return static_cast<int64_t>((uint64_t{high} << 32) | low);
}

__global__ void halves_kernel(ClassRows rows, DeviceSpan<const uint8_t> halves,
                              DeviceSpan<Gradient> gradients) {
  for (const size_t row : grid_range(gradients.size)) {
    double largest = rows.scores[row];
    for (size_t place = row; place < rows.scores.size; place += gradients.size) {
      largest = larger(largest, rows.scores[place]);
    }
    float first = 0;
    float second = 0;
    for (size_t output = 0; output < halves.size; ++output) {
      const float term = softmax_term(rows.scores[(output * gradients.size) + row], largest);
      first += halves[output] == 0 ? term : 0;
      second += halves[output] == 0 ? 0 : term;
    }
    rows.softmax[row].largest = largest;
    rows.softmax[row].sum = first + second;
    const bool is_second = halves[static_cast<size_t>(rows.targets.labels[row])] != 0;
    store_whole(gradients[row],
                weighted(halves_gradient(first, second, is_second), rows.targets.weight(row)));
  }
}

/// Calls `visit(row, add)` for each row, which may `add(leaf, sums)`.
template <typename Visit>
BOOSTBIN_DEVICE void sum_by_leaf(size_t rows, DeviceSpan<LeafSums> sums, Visit visit) {
  auto* const words = shared_memory<LeafWords>();
  const size_t shared_leaves = smaller<size_t>(sums.size, most_shared_leaves);
  for (const size_t leaf : block_range(shared_leaves)) words[leaf] = {};
  __syncthreads();
  const auto add = [&](uint32_t leaf, LeafSums own) {
    if (leaf < shared_leaves) {
      atomic_add_halves(words[leaf].gradient_low, words[leaf].gradient_high, own.gradient);
      atomic_add_halves(words[leaf].hessian_low, words[leaf].hessian_high, own.hessian);
    } else {
      atomic_add(sums[leaf].gradient, own.gradient);
      atomic_add(sums[leaf].hessian, own.hessian);
    }
  };
  for (const size_t row : grid_range(rows)) visit(row, add);
  __syncthreads();
  for (const size_t leaf : block_range(shared_leaves)) {
    const LeafWords own = words[leaf];
    atomic_add(sums[leaf].gradient, joined_words(own.gradient_low, own.gradient_high));
    atomic_add(sums[leaf].hessian, joined_words(own.hessian_low, own.hessian_high));
  }
}

__global__ void leaf_sums_kernel(DeviceSpan<const Gradient> gradients, Turn turn, SumScales scales,
                                 const uint32_t* ends, DeviceSpan<LeafSums> sums) {
  sum_by_leaf(gradients.size, sums, [&](size_t row, const auto& add) {
    if (turn.has(row)) add(ends[row], LeafSums::of(gradients[row], scales));
  });
}

/// `blockIdx.y` is the class.
__global__ void class_sums_kernel(ClassRows rows, ClassSumJob job, DeviceSpan<const uint32_t> ends,
                                  const uint32_t* leaf_numbers, LeafSums* all_sums) {
  const size_t output = blockIdx.y;
  const DeviceSpan<LeafSums> sums{all_sums + (output * job.leaves), job.leaves};
  sum_by_leaf(ends.size, sums, [&](size_t row, const auto& add) {
    const float term =
        softmax_term(rows.scores[(output * ends.size) + row], rows.softmax[row].largest);
    const bool is_label = static_cast<size_t>(rows.targets.labels[row]) == output;
    const Gradient gradient =
        softmax_gradient(term, rows.softmax[row].sum, is_label, job.hessian_factor);
    add(leaf_numbers[ends[row]],
        LeafSums::of(weighted(gradient, rows.targets.weight(row)), job.scales));
  });
}

__global__ void __launch_bounds__(traversal_threads)
    add_class_values_kernel(DeviceTree tree, SharedLeaves leaves, size_t rows, double* scores) {
  const Traversal traversal(tree);
  for (const size_t row : grid_range(rows)) {
    const float* const values =
        leaves.values + (leaves.numbers[traversal.leaf_of(row)] * leaves.classes);
    for (size_t output = 0; output < leaves.classes; ++output) {
      scores[(output * rows) + row] += values[output];
    }
  }
}

}  // namespace

const uint32_t* send_leaf_numbers(Stream& stream, const GrownTree& tree) {
  std::vector<uint32_t> numbers;
  numbers.reserve(tree.size());
  for (const GrownNode& node : tree) numbers.push_back(node.leaf);
  return stream.send(numbers).data;
}

void halves_gradients(Stream& stream, const ClassRows& rows, std::span<const uint8_t> halves,
                      DeviceSpan<Gradient> gradients) {
  launch(stream, BOOSTBIN_NAMED(halves_kernel), fill_card(stream, gradients.size), rows,
         stream.send(halves), gradients);
}

void sum_leaves(Stream& stream, DeviceSpan<const Gradient> gradients, const Turn& turn,
                SumScales scales, const uint32_t* ends, DeviceSpan<LeafSums> sums) {
  stream.clear(sums);
  LaunchShape shape = fill_card(stream, gradients.size);
  shape.shared_bytes = std::min<size_t>(sums.size, most_shared_leaves) * sizeof(LeafWords);
  launch(stream, BOOSTBIN_NAMED(leaf_sums_kernel), shape, gradients, turn, scales, ends, sums);
}

void sum_classes(Stream& stream, const ClassRows& rows, const ClassSumJob& job,
                 DeviceSpan<const uint32_t> ends, const uint32_t* leaf_numbers,
                 DeviceSpan<LeafSums> sums) {
  stream.clear(sums);
  LaunchShape shape = fill_card(stream, ends.size, sums.size / job.leaves);
  shape.shared_bytes = std::min(job.leaves, most_shared_leaves) * sizeof(LeafWords);
  launch(stream, BOOSTBIN_NAMED(class_sums_kernel), shape, rows, job, ends, leaf_numbers,
         sums.data);
}

void add_class_values(Stream& stream, const DeviceTree& tree, const SharedLeaves& leaves,
                      DeviceSpan<double> scores) {
  const size_t rows = scores.size / leaves.classes;
  launch(stream, BOOSTBIN_NAMED(add_class_values_kernel), traversal_shape(stream, tree, rows), tree,
         leaves, rows, scores.data);
}

}  // namespace boostbin::cuda
