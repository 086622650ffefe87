#pragma once

// Scores small trees without traversing them. Each cell of a tile becomes a byte: its rank among
// the thresholds on its feature. A row's place in a tree is a byte too: the number, from the left,
// of the first leaf that it can still reach. Every split is then put to all the rows at once,
// parents before children:
//
//     if (place == first leaf under this split && byte > limit) place = first leaf on its right
//
// That is far more comparisons than a traversal makes, but 64 rows share each one, in registers,
// and nothing is gathered from memory.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "predict/flat_forest.hpp"
#include "predict/sweep_kernel.hpp"
#include "predict/tile.hpp"

namespace boostbin {

class Sweep {
 public:
  /// Whether every tree has few enough leaves, and the sweep is likely to beat a traversal.
  static bool suits(const FlatForest& forest, const TileLayout& layout);

  /// No tree may have more than 256 leaves.
  Sweep(const FlatForest& forest, const TileLayout& layout);

  [[nodiscard]] size_t columns() const { return columns_; }

  /// `tile` holds at most `sweep_rows` rows.
  void encode(const Tile& tile, SweepColumns& columns) const;
  /// Sets `ends[row]` to the leaf of each of the first encoded rows, as a traversal does.
  void find_leaves(size_t tree, const SweepColumns& columns, std::span<uint32_t> ends) const;
  /// Adds the tree's value to the sum of each encoded row.
  void add_tree(size_t tree, const SweepColumns& columns, std::span<double> sums) const;

 private:
  /// A byte tells apart only so many thresholds or categories, so a feature may need several.
  struct Part {
    uint32_t number = 0;
    bool missing_goes_right = false;
    uint32_t column = 0;
  };
  struct Feature {
    bool categorical = false;
    std::vector<float> thresholds;
    std::vector<SearchLevel> levels;
    std::vector<Part> parts;
  };
  struct SweptTree {
    std::vector<SweepStep> steps;
    /// By place.
    std::vector<uint32_t> leaf_nodes;
    std::vector<double> leaf_values;
  };

  void gather_thresholds(const FlatForest& forest, const TileLayout& layout);
  SweptTree compile(const FlatTree& tree, const FlatForest& forest, const TileLayout& layout);
  uint32_t column_for(uint32_t slot, uint32_t part, bool missing_goes_right);

  std::vector<Feature> features_;
  std::vector<CategoryTable> tables_;
  std::vector<SweptTree> trees_;
  uint32_t columns_ = 0;
};

}  // namespace boostbin
