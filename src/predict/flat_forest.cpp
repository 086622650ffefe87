#include "predict/flat_forest.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "model/shared_trees.hpp"

namespace boostbin {

FlatForest::FlatForest(std::span<const Tree> trees, const TileLayout& layout) {
  size_t nodes = 0;
  size_t class_values = 0;
  for (const Tree& tree : trees) {
    nodes += tree.size();
    class_values += tree.class_values.size();
  }
  // The trees keep views of these, so they must never move.
  nodes_.reserve(nodes);
  values_.reserve(nodes);
  class_values_.reserve(class_values);
  for (const Tree& tree : trees) add(tree, layout);
}

void FlatForest::add(const Tree& tree, const TileLayout& layout) {
  std::vector<uint32_t> depths(tree.size());
  for (uint32_t index = 0; index < tree.size(); ++index) {
    const Node& node = tree[index];
    values_.push_back(node.value);
    if (node.is_leaf()) {
      nodes_.push_back({.left = index, .threshold = std::numeric_limits<float>::infinity()});
      continue;
    }
    depths[node.left] = depths[node.left + 1] = depths[index] + 1;
    FlatNode& flat = nodes_.emplace_back(FlatNode{.left = node.left,
                                                  .slot = layout.slot_of(node.feature),
                                                  .threshold = node.threshold,
                                                  .missing_goes_right = !node.missing_goes_left});
    if (layout.categories_in(flat.slot).has_value()) {
      category_sets_.push_back(node.categories);
      flat.category_set = category_sets_.size();
    }
  }
  trees_.push_back({.nodes = std::span(nodes_).last(tree.size()),
                    .values = std::span(values_).last(tree.size()),
                    .depth = tree.empty() ? 0 : std::ranges::max(depths)});
  if (!tree.is_shared()) return;
  class_values_.insert(class_values_.end(), tree.class_values.begin(), tree.class_values.end());
  trees_.back().class_values =
      class_values_by_node(tree, std::span(class_values_).last(tree.class_values.size()));
}

template <bool has_categories, size_t rows>
void FlatForest::traverse_group(const FlatTree& tree, const float* cells, size_t stride,
                                uint32_t* ends) const {
  const FlatNode* const nodes = tree.nodes.data();
  std::array<uint32_t, rows> places{};
  for (uint32_t level = 0, moved = 1; level < tree.depth && moved != 0; ++level) {
    moved = 0;
#pragma GCC unroll 16
    for (size_t row = 0; row < places.size(); ++row) {
      const FlatNode& node = nodes[places[row]];
      const float cell = cells[(node.slot * stride) + row];
      const uint32_t missing = std::isnan(cell) ? 1 : 0;
      uint32_t right = cell > node.threshold ? 1 : 0;
      if (has_categories && node.category_set != 0 && missing == 0) {
        right = left_categories(node).test(static_cast<uint32_t>(cell)) ? 0 : 1;
      }
      const uint32_t next = node.left + (right | (missing & node.missing_goes_right));
      moved |= next ^ places[row];
      places[row] = next;
    }
  }
  std::ranges::copy(places, ends);
}

void FlatForest::traverse(const FlatTree& tree, const Tile& tile, uint32_t* ends) const {
  // A service asks for one row at a time, which should not pay for a whole group.
  if (tile.rows() == 1) return traverse_group<true, 1>(tree, tile.column(0), tile.capacity(), ends);
  for (size_t first = 0; first < tile.rows(); first += Tile::group_rows) {
    if (category_sets_.empty()) {
      traverse_group<false, Tile::group_rows>(tree, tile.column(0) + first, tile.capacity(),
                                              ends + first);
    } else {
      traverse_group<true, Tile::group_rows>(tree, tile.column(0) + first, tile.capacity(),
                                             ends + first);
    }
  }
}

}  // namespace boostbin
