#include "cpu/router.hpp"

#include <array>
#include <numeric>
#include <utility>

namespace boostbin::cpu {

Route Router::prepare(const Split& split) const {
  const FeatureBins feature = matrix_.features()[split.feature];
  const Candidate rule = split;
  const BitSpan<const uint32_t> left_bins = split.left_bins.view();
  Route route{split.feature, std::vector<uint8_t>(feature.count)};
  uint8_t* sides = route.goes_left.data();
  for (uint32_t bin = 0; bin < feature.count; ++bin) {
    sides[bin] = goes_left(bin, feature, rule.position, rule.missing_goes_left, left_bins) ? 1 : 0;
  }
  return route;
}

RowTest Router::test(const Route& route, Range block) const {
  const FeatureBins& feature = matrix_.features()[route.feature];
  if (!feature.sparse) {
    const DenseColumn& column = matrix_.columns[route.feature];
    const uint8_t* slice = &column.bytes()[size_t{block.begin} * column.bits() / 8];
    return {slice, column.bits(), route.goes_left.data()};
  }

  // A sparse feature becomes a column of sides: the common bin's, but for the rows that differ.
  thread_local std::vector<uint8_t> sides;
  const uint8_t usual = route.goes_left[feature.common];
  sides.assign(block.size(), usual);
  for (uint32_t bin = 0; bin < feature.count; ++bin) {
    if (route.goes_left[bin] == usual) continue;
    for (const uint32_t row : sparse_.rows(feature.first + bin, block)) {
      sides[row - block.begin] = 1 - usual;
    }
  }
  static constexpr std::array<uint8_t, 2> as_is{0, 1};
  return {sides.data(), 8, as_is.data()};
}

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
