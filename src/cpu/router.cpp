#include "cpu/router.hpp"

#include <algorithm>
#include <array>

namespace boostbin::cpu {

std::vector<uint32_t> Router::uncommon_entries(const Split& split) const {
  const FeatureBins& feature = matrix_.features()[split.feature];
  const bool usual = sends_left(split, feature, feature.common);
  std::vector<uint32_t> entries;
  for (uint32_t bin = 0; bin < feature.count; ++bin) {
    if (sends_left(split, feature, bin) != usual) entries.push_back(feature.first + bin);
  }
  return entries;
}

Route Router::prepare(const Split& split) const {
  const FeatureBins feature = matrix_.features()[split.feature];
  const Candidate rule = split;
  const BitSpan<const uint32_t> left_bins = split.left_bins.view();
  Route route{split.feature, std::vector<uint8_t>(feature.count)};
  uint8_t* sides = route.goes_left.data();
  for (uint32_t bin = 0; bin < feature.count; ++bin) {
    sides[bin] = goes_left(bin, feature, rule.position, rule.missing_goes_left, left_bins) ? 1 : 0;
  }
  if (!feature.categorical) {
    route.right_bins = {split.position + 1, feature.count - sides[feature.missing()]};
  }
  if (feature.sparse) route.entries = uncommon_entries(split);
  return route;
}

RowTest Router::test(const Route& route, Range block) const {
  const FeatureBins& feature = matrix_.features()[route.feature];
  if (!feature.sparse) {
    const DenseColumn& column = matrix_.columns[route.feature];
    const uint8_t* slice = &column.bytes()[size_t{block.begin} * column.bits() / 8];
    return {slice, column.bits(), route.goes_left.data(), route.right_bins, block.begin % 2};
  }

  // A sparse feature becomes a column of sides: the common bin's, but for the rows that differ.
  thread_local std::vector<uint8_t> sides;
  const uint8_t usual = route.goes_left[feature.common];
  sides.assign(block.size() + 1, usual);
  for (const uint32_t entry : route.entries) {
    sparse_.for_each_row(entry, block,
                         [own = sides.data(), usual](uint32_t row) { own[row] = 1 - usual; });
  }
  static constexpr std::array<uint8_t, 2> as_is{0, 1};
  return {sides.data(), 8, as_is.data(), {0, 1}};
}

uint32_t Router::partition(const Route& route, Range block, std::span<BlockRow> rows) const {
  const FeatureBins& feature = matrix_.features()[route.feature];
  size_t stored = 0;
  for (const uint32_t entry : route.entries) stored += sparse_.rows(entry).size();
  // Finding a stored row among the node's costs about as much as testing this many.
  constexpr size_t search_cost = 48;
  if (!feature.sparse || search_cost * stored * block.size() > rows.size() * matrix_.rows) {
    return partition_rows(test(route, block), rows);
  }
  thread_local std::vector<BlockRow> listed;
  listed.clear();
  for (const uint32_t entry : route.entries) {
    const auto before = std::ssize(listed);
    sparse_.for_each_row(entry, block, [](uint32_t row) { listed.push_back(row); });
    std::ranges::inplace_merge(listed, listed.begin() + before);
  }
  return partition_listed(listed, route.goes_left[feature.common] == 0, rows);
}

}  // namespace boostbin::cpu
