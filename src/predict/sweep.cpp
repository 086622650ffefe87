#include "predict/sweep.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace boostbin {
namespace {

/// A missing value has code 0, and a category one more than its number.
uint32_t category_parts(uint32_t categories) { return ((categories + 1) / codes_per_part) + 1; }

CategoryTable table_for(const FlatNode& node, const BitField& left, uint32_t part) {
  CategoryTable table{};
  for (uint32_t bit = 0; bit < codes_per_part; ++bit) {
    const uint32_t code = (part * codes_per_part) + bit;
    const bool right = code == 0 ? node.missing_goes_right : !left.test(code - 1);
    if (right) table[bit / 8] |= 1U << (bit % 8);
  }
  return table;
}

/// For each node, how many leaves lie to the left of all its own.
std::vector<uint32_t> first_leaves(const FlatTree& tree) {
  const size_t size = tree.nodes.size();
  std::vector<uint32_t> leaves(size, 1);
  for (size_t node = size; node-- > 0;) {
    const uint32_t left = tree.nodes[node].left;
    if (!tree.is_leaf(node)) leaves[node] = leaves[left] + leaves[left + 1];
  }
  std::vector<uint32_t> firsts(size);
  for (size_t node = 0; node < size; ++node) {
    if (tree.is_leaf(node)) continue;
    const uint32_t left = tree.nodes[node].left;
    firsts[left] = firsts[node];
    firsts[left + 1] = firsts[node] + leaves[left];
  }
  return firsts;
}

std::vector<SearchLevel> search_tree(std::vector<float> limits) {
  constexpr float beyond_all = std::numeric_limits<float>::infinity();
  std::vector<SearchLevel> levels;
  limits.push_back(beyond_all);
  while (limits.size() > 1) {
    SearchLevel& level =
        *levels.emplace(levels.begin(), (limits.size() + search_width - 1) / search_width);
    limits.resize(level.size() * search_width, beyond_all);
    for (size_t block = 0; block < level.size(); ++block) {
      std::copy_n(&limits[block * search_width], search_width, level[block].limits.begin());
      limits[block] = level[block].limits.back();
    }
    limits.resize(level.size());
  }
  return levels;
}

void encode_categories(std::span<const float> cells, uint32_t part, ByteColumn& indices,
                       ByteColumn& bits) {
  for (size_t row = 0; row < cells.size(); ++row) {
    const uint32_t code = std::isnan(cells[row]) ? 0 : static_cast<uint32_t>(cells[row]) + 1;
    indices.rows[row] = static_cast<int8_t>(code % codes_per_part / 8);
    bits.rows[row] = static_cast<int8_t>(code / codes_per_part == part ? 1U << (code % 8) : 0);
  }
}

}  // namespace

bool Sweep::suits(const FlatForest& forest, const TileLayout& layout) {
  // Rough cycles for one row.
  constexpr double level_cost = 5;
  constexpr double feature_cost = 15;
  const double step_cost = 2.5 / static_cast<double>(sweep_lanes());
  double traversal = 0;
  double sweep = feature_cost * static_cast<double>(layout.slots());
  for (const FlatTree& tree : forest.trees()) {
    if (tree.nodes.size() >= 2 * most_swept_leaves) return false;
    traversal += level_cost * tree.depth;
    for (uint32_t node = 0; node < tree.nodes.size(); ++node) {
      if (tree.is_leaf(node)) continue;
      const auto categories = layout.categories_in(tree.nodes[node].slot);
      sweep += step_cost * (categories ? category_parts(*categories) : 1);
    }
  }
  return sweep < traversal;
}

Sweep::Sweep(const FlatForest& forest, const TileLayout& layout) : features_(layout.slots()) {
  gather_thresholds(forest, layout);
  for (const FlatTree& tree : forest.trees()) trees_.push_back(compile(tree, forest, layout));
}

void Sweep::gather_thresholds(const FlatForest& forest, const TileLayout& layout) {
  for (const FlatTree& tree : forest.trees()) {
    for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
      const FlatNode& node = tree.nodes[index];
      if (!tree.is_leaf(index)) features_[node.slot].thresholds.push_back(node.threshold);
    }
  }
  for (uint32_t slot = 0; slot < features_.size(); ++slot) {
    features_[slot].categorical = layout.categories_in(slot).has_value();
    std::vector<float>& thresholds = features_[slot].thresholds;
    std::ranges::sort(thresholds);
    thresholds.erase(std::ranges::unique(thresholds).begin(), thresholds.end());
    features_[slot].levels = search_tree(thresholds);
  }
}

uint32_t Sweep::column_for(uint32_t slot, uint32_t part, bool missing_goes_right) {
  Feature& feature = features_[slot];
  for (const Part& known : feature.parts) {
    if (known.number == part && known.missing_goes_right == missing_goes_right) return known.column;
  }
  feature.parts.push_back({part, missing_goes_right, columns_});
  columns_ += feature.categorical ? 2 : 1;
  return feature.parts.back().column;
}

Sweep::SweptTree Sweep::compile(const FlatTree& tree, const FlatForest& forest,
                                const TileLayout& layout) {
  const std::vector<uint32_t> firsts = first_leaves(tree);
  const size_t leaves = (tree.nodes.size() + 1) / 2;
  SweptTree swept{.leaf_nodes = std::vector<uint32_t>(leaves),
                  .leaf_values = std::vector<double>(leaves)};
  for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
    if (tree.is_leaf(index)) {
      swept.leaf_nodes[firsts[index]] = index;
      swept.leaf_values[firsts[index]] = tree.values[index];
      continue;
    }
    const FlatNode& node = tree.nodes[index];
    SweepStep step{.from = four_times(firsts[index]), .to = four_times(firsts[node.left + 1])};
    if (const auto categories = layout.categories_in(node.slot)) {
      // A row that one part sends right has left `from`, so the other parts pass it by.
      for (uint32_t part = 0; part < category_parts(*categories); ++part) {
        tables_.push_back(table_for(node, forest.left_categories(node), part));
        step.table = tables_.size();
        step.column = column_for(node.slot, part, false);
        swept.steps.push_back(step);
      }
      continue;
    }
    const std::vector<float>& thresholds = features_[node.slot].thresholds;
    const int32_t rank = std::ranges::lower_bound(thresholds, node.threshold) - thresholds.begin();
    step.column = column_for(node.slot, rank / thresholds_per_part, node.missing_goes_right);
    step.limit = four_times((rank % thresholds_per_part) + lowest_byte);
    swept.steps.push_back(step);
  }
  return swept;
}

void Sweep::encode(const Tile& tile, SweepColumns& columns) const {
  Ranks ranks{};
  for (size_t slot = 0; slot < features_.size(); ++slot) {
    const Feature& feature = features_[slot];
    const std::span cells(tile.column(slot), tile.rows());
    if (!feature.categorical) rank_cells(cells, feature.levels, ranks);
    for (const auto& [number, missing_goes_right, column] : feature.parts) {
      if (feature.categorical) {
        encode_categories(cells, number, columns.own(column), columns.own(column + 1));
      } else {
        encode_ranks(cells, ranks, number, missing_goes_right, columns.own(column));
      }
    }
  }
}

void Sweep::find_leaves(size_t tree, const SweepColumns& columns, std::span<uint32_t> ends) const {
  alignas(64) std::array<uint8_t, sweep_rows> places{};
  run_sweep(trees_[tree].steps, tables_.data(), columns, ends.size(), places.data());
  const uint32_t* const nodes = trees_[tree].leaf_nodes.data();
  for (size_t row = 0; row < ends.size(); ++row) {
    ends[row] = nodes[places[row]];
  }
}

void Sweep::add_tree(size_t tree, const SweepColumns& columns, std::span<double> sums) const {
  alignas(64) std::array<uint8_t, sweep_rows> places{};
  run_sweep(trees_[tree].steps, tables_.data(), columns, sums.size(), places.data());
  const double* const values = trees_[tree].leaf_values.data();
#pragma GCC unroll 4
  for (size_t row = 0; row < sums.size(); ++row) {
    sums[row] += values[places[row]];
  }
}

}  // namespace boostbin
