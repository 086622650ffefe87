#include "cpu/scores.hpp"

#include <numeric>
#include <utility>

namespace boostbin::cpu {

LeafFinder::LeafFinder(const GrownTree& tree, const Router& router, std::vector<bool> divided)
    : divided_(std::move(divided)) {
  divided_.resize(tree.size());
  for (const GrownNode& node : tree) {
    left_.push_back(node.left);
    values_.push_back(node.value);
    routes_.push_back(node.left != 0 ? router.prepare(node.split) : Route());
  }
}

void LeafFinder::descend(const Router& router, Range block, BlockRow* rows,
                         std::span<const Range> known, uint32_t* leaves) const {
  const Range root = known.empty() ? Range{0, block.size()} : known.front();
  for (std::vector<std::pair<uint32_t, Range>> pending{{0, root}}; !pending.empty();) {
    const auto [node, places] = pending.back();
    pending.pop_back();
    const std::span own(rows + places.begin, places.size());
    const uint32_t left = left_[node];
    if (left == 0 || own.empty()) {
      for (const BlockRow row : own) leaves[row] = node;
    } else if (!known.empty() && divided_[node]) {
      pending.insert(pending.end(), {{left + 1, known[left + 1]}, {left, known[left]}});
    } else if (left_[left] == 0 && left_[left + 1] == 0) {
      label_rows(router.test(routes_[node], block), own, left, leaves);
    } else {
      const uint32_t middle = places.begin + partition_rows(router.test(routes_[node], block), own);
      pending.insert(pending.end(),
                     {{left + 1, {middle, places.end}}, {left, {places.begin, middle}}});
    }
  }
}

void LeafFinder::from_root(const Router& router, Range block, uint32_t* leaves) const {
  thread_local std::vector<BlockRow> rows;
  rows.resize(block.size());
  std::iota(rows.begin(), rows.end(), 0);
  descend(router, block, rows.data(), {}, leaves);
}

void LeafFinder::from_order(const Router& router, const Block& block, RowOrder& order,
                            uint32_t* leaves) const {
  descend(router, block.rows, order.rows.data(), block.nodes, leaves);
}

void LeafFinder::add_values(std::span<const uint32_t> leaves, double* __restrict scores) const {
  const double* values = values_.data();
  for (size_t row = 0; row < leaves.size(); ++row) scores[row] += values[leaves[row]];
}

}  // namespace boostbin::cpu
