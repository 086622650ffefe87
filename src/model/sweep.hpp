#pragma once

// Scores small trees without walking them. Each cell of a tile becomes a byte: its rank among the
// thresholds on its feature. A row's place in a tree is a byte too: the number, from the left, of
// the first leaf that it can still reach. Every split is then put to all the rows at once, parents
// before children:
//
//     if (place == first leaf under this split && byte > limit) place = first leaf on its right
//
// That is far more comparisons than a walk makes, but 64 rows share each one, in registers, and
// nothing is gathered from memory.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/flat_forest.hpp"
#include "model/tile.hpp"

namespace boostbin {

constexpr size_t sweep_rows = 256;

/// A byte for each row of a tile.
struct alignas(64) ByteColumn {
  std::array<int8_t, sweep_rows> rows{};
};

/// Which of 128 categories go right.
struct alignas(16) CategoryTable : std::array<uint8_t, 16> {};

/// A split, or for many categories a part of one. Bytes are stored four times over, because a
/// word is spread across a register by the load alone.
struct SweepStep {
  uint32_t column = 0;
  uint32_t from = 0;
  uint32_t to = 0;
  uint32_t limit = 0;
  /// For categories, one more than the number of a table. `column` then holds the index of each
  /// row's byte in the table, and the next column its bit.
  uint32_t table = 0;
};

/// Sets `places` to the leaf, counted from the left, of each of the first `rows` rows.
void run_sweep(std::span<const SweepStep> steps, const CategoryTable* tables,
               const ByteColumn* columns, size_t rows, ByteColumn& places);

/// The rows that one instruction of `run_sweep` covers on this processor.
size_t sweep_lanes();

class Sweep {
 public:
  /// Whether every tree has few enough leaves, and the sweep is likely to beat a walk.
  static bool suits(const FlatForest& forest, const TileLayout& layout);

  /// No tree may have more than 256 leaves.
  Sweep(const FlatForest& forest, const TileLayout& layout);

  [[nodiscard]] size_t columns() const { return columns_; }

  /// `tile` holds at most `sweep_rows` rows.
  void encode(const Tile& tile, std::span<ByteColumn> columns) const;
  /// Adds the tree's value to the sum of each encoded row.
  void add_tree(size_t tree, std::span<const ByteColumn> columns, std::span<double> sums) const;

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
    std::vector<Part> parts;
  };
  struct SweptTree {
    std::vector<SweepStep> steps;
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
