#include "cpu/scores.hpp"

#include <numeric>

#include "cpu/partition.hpp"

namespace boostbin::cpu {

LeafFinder::LeafFinder(const GrownTree& tree, const Router& router) {
  for (const GrownNode& node : tree) {
    left_.push_back(node.left);
    values_.push_back(node.value);
    routes_.push_back(node.left != 0 ? router.prepare(node.split) : Route());
  }
}

void LeafFinder::descend(Range block, Range places, const uint32_t* rows, uint32_t* leaves,
                         auto&& split) const {
  for (std::vector<Visit> pending{{0, places}}; !pending.empty();) {
    const Visit visit = pending.back();
    pending.pop_back();
    if (visit.places.size() == 0) continue;
    if (const uint32_t left = left_[visit.node]; left != 0) {
      const uint32_t middle = split(visit);
      pending.push_back({left + 1, {middle, visit.places.end}});
      pending.push_back({left, {visit.places.begin, middle}});
      continue;
    }
    for (const uint32_t row : std::span(rows + visit.places.begin, visit.places.size())) {
      leaves[row - block.begin] = visit.node;
    }
  }
}

void LeafFinder::from_root(const Router& router, Range block, uint32_t* leaves) const {
  thread_local std::vector<uint32_t> rows;
  rows.resize(block.size() + partition_lanes);
  std::iota(rows.begin(), rows.end(), block.begin);
  descend(block, {0, block.size()}, rows.data(), leaves, [&](const Visit& visit) {
    const auto own = std::span(rows).subspan(visit.places.begin, visit.places.size());
    return visit.places.begin + router.divide(routes_[visit.node], block, own, nullptr);
  });
}

void LeafFinder::from_order(const Router& router, const Block& block, RowOrder& order,
                            const std::vector<bool>& divided, uint32_t* leaves) const {
  descend(block.rows, block.rows, order.rows.data(), leaves, [&](const Visit& visit) {
    if (visit.node < divided.size() && divided[visit.node])
      return block.nodes[left_[visit.node]].end;
    const std::span own(&order.rows[visit.places.begin], visit.places.size());
    return visit.places.begin + router.divide(routes_[visit.node], block.rows, own, nullptr);
  });
}

void LeafFinder::add_values(std::span<const uint32_t> leaves, double* __restrict scores) const {
  const double* values = values_.data();
  for (size_t row = 0; row < leaves.size(); ++row) scores[row] += values[leaves[row]];
}

}  // namespace boostbin::cpu
