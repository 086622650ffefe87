#include "cuda/launch.cuh"
#include "cuda/scores.hpp"

namespace boostbin::cuda {
namespace {

struct TraversalNode {
  /// 0 in a leaf.
  uint32_t left = 0;
  double value = 0;
  Route route;
};

constexpr uint32_t traversal_threads = 512;
constexpr size_t most_shared_nodes = (size_t{48} << 10) / sizeof(TraversalNode);

/// A warp's rows soon part ways, and shared memory serves scattered reads best.
BOOSTBIN_DEVICE const TraversalNode* nearest_copy(DeviceSpan<const TraversalNode> tree) {
  if (tree.size > most_shared_nodes) return tree.data;
  TraversalNode* const copy = shared_memory<TraversalNode>();
  for (const size_t node : block_range(tree.size)) copy[node] = tree[node];
  __syncthreads();
  return copy;
}

BOOSTBIN_DEVICE uint32_t leaf_of(const TraversalNode* tree, size_t row) {
  uint32_t node = 0;
  while (const uint32_t left = tree[node].left) {
    const Route route = tree[node].route;
    node = route.sends_left(row) ? left : left + 1;
  }
  return node;
}

__global__ void __launch_bounds__(traversal_threads)
    add_leaf_values_kernel(DeviceSpan<const TraversalNode> sent, DeviceSpan<double> scores) {
  const TraversalNode* const tree = nearest_copy(sent);
  for (const size_t row : grid_range(scores.size)) scores[row] += tree[leaf_of(tree, row)].value;
}

__global__ void __launch_bounds__(traversal_threads)
    find_leaves_kernel(DeviceSpan<const TraversalNode> sent, DeviceSpan<uint32_t> leaves) {
  const TraversalNode* const tree = nearest_copy(sent);
  for (const size_t row : grid_range(leaves.size)) leaves[row] = leaf_of(tree, row);
}

LaunchShape traversal_shape(const Stream& stream, const GrownTree& tree, size_t rows) {
  return {fill_card(stream, rows * block_threads / traversal_threads).blocks, traversal_threads,
          tree.size() > most_shared_nodes ? 0 : tree.size() * sizeof(TraversalNode)};
}

DeviceSpan<const TraversalNode> send_tree(Stream& stream, const GrownTree& tree,
                                          const DeviceColumns& columns) {
  std::vector<TraversalNode> nodes;
  nodes.reserve(tree.size());
  for (const GrownNode& node : tree) {
    nodes.push_back(
        {node.left, node.value, node.left == 0 ? Route{} : columns.route(stream, node.split)});
  }
  return stream.send(nodes);
}

}  // namespace

void add_leaf_values(Stream& stream, const GrownTree& tree, const DeviceColumns& columns,
                     DeviceSpan<double> scores) {
  launch(stream, add_leaf_values_kernel, traversal_shape(stream, tree, scores.size),
         send_tree(stream, tree, columns), scores);
}

void find_leaves(Stream& stream, const GrownTree& tree, const DeviceColumns& columns,
                 DeviceSpan<uint32_t> leaves) {
  launch(stream, find_leaves_kernel, traversal_shape(stream, tree, leaves.size),
         send_tree(stream, tree, columns), leaves);
}

}  // namespace boostbin::cuda
