#pragma once

// A few rows of only the features that a forest reads, small enough to stay in cache while every
// tree visits them. Dense and sparse blocks look the same once they are in a tile.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "data/row_block.hpp"
#include "model/model.hpp"

namespace boostbin {

/// Gives each feature that `trees` read, directly or through a lookup, a slot in a tile.
class TileLayout {
 public:
  TileLayout(const Model& model, std::span<const Tree> trees);

  [[nodiscard]] size_t slots() const { return categories_.size(); }
  /// `slots()` for a feature that nothing reads.
  [[nodiscard]] uint32_t slot_of(uint32_t feature) const { return slots_[feature]; }
  /// How many categories the slot has, if it is categorical.
  [[nodiscard]] std::optional<uint32_t> categories_in(uint32_t slot) const {
    return categories_[slot];
  }

 private:
  friend class Tile;

  std::vector<uint32_t> slots_;
  std::vector<std::optional<uint32_t>> categories_;
  /// The first slots hold these columns, and the rest these lookups.
  std::vector<uint32_t> columns_;
  std::vector<LookupFeature> lookups_;
  /// For each of those that scores words, the weight of every column, or NaN.
  std::vector<std::vector<float>> word_weights_;
  float absent_ = 0;
};

class Tile {
 public:
  /// The capacity is a multiple of this. Cells past the last row are valid but mean nothing.
  static constexpr size_t group_rows = 16;

  /// For the rows of `block`, at most `most_rows` at a time.
  Tile(const TileLayout& layout, const RowBlock& block, size_t most_rows);

  /// Moves on to the block's next rows. False when there are none.
  bool advance();

  [[nodiscard]] size_t first_row() const { return first_row_; }
  [[nodiscard]] size_t rows() const { return rows_; }
  /// Also the distance from one slot's column to the next.
  [[nodiscard]] size_t capacity() const { return capacity_; }
  [[nodiscard]] const float* column(size_t slot) const { return &cells_[slot * capacity_]; }

 private:
  void copy_dense();
  void visit_entries(auto&& visit);
  [[nodiscard]] float score_words(std::span<const float> weights, size_t row) const;
  void look_up_rows();

  const TileLayout& layout_;
  const RowBlock& block_;
  size_t capacity_;
  size_t first_row_ = 0;
  size_t rows_ = 0;
  std::vector<float> cells_;
};

}  // namespace boostbin
