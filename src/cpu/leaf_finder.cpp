#include "cpu/leaf_finder.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "cpu/leaf_values.hpp"

namespace boostbin::cpu {

LeafFinder::LeafFinder(const GrownTree& tree, const Router& router, std::vector<bool> divided)
    : tree_(tree), divided_(std::move(divided)), sweep_(tree, router) {
  divided_.resize(tree.size());
  for (const GrownNode& node : tree) by_node_.push_back(node.value);
  for (const uint32_t node : sweep_.leaves()) by_place_.push_back(tree[node].value);
}

bool LeafFinder::sweeps(const Descent& descent) const {
  // Rough cycles for one row at one level.
  constexpr double partition_cost = 3;
  const size_t levels = descent.order != nullptr ? 1 : std::bit_width(tree_.size());
  return sweep_.cost() < partition_cost * static_cast<double>(levels);
}

std::span<const uint8_t> LeafFinder::places_of(const Descent& descent) const {
  thread_local std::vector<uint8_t> places;
  places.resize(descent.rows.size() + sweep_rows);
  sweep_.run(*descent.router, descent.rows, places.data());
  return std::span(places).first(descent.rows.size());
}

std::span<const uint32_t> LeafFinder::nodes_of(const Descent& descent) const {
  thread_local std::vector<uint32_t> nodes;
  nodes.resize(descent.rows.size());
  descend(descent, nodes.data());
  return nodes;
}

void LeafFinder::find(const Descent& descent, uint32_t* leaves) const {
  if (!sweeps(descent)) return descend(descent, leaves);
  const uint32_t* const nodes = sweep_.leaves().data();
  std::ranges::transform(places_of(descent), leaves,
                         [nodes](uint8_t place) { return nodes[place]; });
}

void LeafFinder::add_sums(const Descent& descent, const Gradient* gradients, SumScales scales,
                          std::span<LeafSums> sums) const {
  if (!sweeps(descent)) return add_leaf_sums(nodes_of(descent), gradients, scales, sums);
  std::vector<LeafSums> by_place(sweep_.leaves().size());
  add_leaf_sums(places_of(descent), gradients, scales, by_place);
  for (size_t place = 0; place < by_place.size(); ++place) {
    sums[sweep_.leaves()[place]] += by_place[place];
  }
}

void LeafFinder::add_values(std::span<const LeafFinder* const> trees, const Descent& descent,
                            double* scores) {
  const std::span own(scores, descent.rows.size());
  const size_t stride = (own.size() + (2 * sweep_rows)) / sweep_rows * sweep_rows;
  thread_local std::vector<uint8_t> places;
  // The scores are read and written once for several trees.
  std::array<SweptTree, 8> swept;
  places.resize(std::max(places.size(), std::min(trees.size(), swept.size()) * stride));
  size_t count = 0;
  const auto add_swept = [&] { add_swept_values({swept.data(), std::exchange(count, 0)}, own); };
  for (const LeafFinder* tree : trees) {
    if (tree->sweeps(descent)) {
      tree->sweep_.run(*descent.router, descent.rows, &places[count * stride]);
      swept[count] = {&places[count * stride], tree->by_place_};
      if (++count == swept.size()) add_swept();
      continue;
    }
    add_swept();
    add_leaf_values(tree->nodes_of(descent), tree->by_node_.data(), scores);
  }
  add_swept();
}

void LeafFinder::descend(const Descent& descent, uint32_t* leaves) const {
  const Router& router = *descent.router;
  std::call_once(routes_made_, [&] {
    for (const GrownNode& node : tree_) {
      routes_.push_back(node.left != 0 ? router.prepare(node.split) : Route());
    }
  });
  BlockRow* rows = descent.order;
  const std::span<const Range> known = descent.nodes;
  if (rows == nullptr) {
    thread_local std::vector<BlockRow> all;
    all.resize(descent.rows.size());
    std::iota(all.begin(), all.end(), 0);
    rows = all.data();
  }
  const Range root = known.empty() ? Range{0, descent.rows.size()} : known.front();
  for (std::vector<std::pair<uint32_t, Range>> pending{{0, root}}; !pending.empty();) {
    const auto [node, places] = pending.back();
    pending.pop_back();
    const std::span own(rows + places.begin, places.size());
    const uint32_t left = tree_[node].left;
    if (left == 0 || own.empty()) {
      for (const BlockRow row : own) leaves[row] = node;
    } else if (!known.empty() && divided_[node]) {
      pending.insert(pending.end(), {{left + 1, known[left + 1]}, {left, known[left]}});
    } else if (tree_[left].left == 0 && tree_[left + 1].left == 0) {
      label_rows(router.test(routes_[node], descent.rows), own, left, leaves);
    } else {
      const uint32_t middle = places.begin + router.partition(routes_[node], descent.rows, own);
      pending.insert(pending.end(),
                     {{left + 1, {middle, places.end}}, {left, {places.begin, middle}}});
    }
  }
}

}  // namespace boostbin::cpu
