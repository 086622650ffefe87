#pragma once

// The row-major layout that histograms are filled from. A tile holds a few bundles, so that a row
// of it lies within one cache line and its histogram stays in cache while it is filled, subtracted
// and searched.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/buffer.hpp"
#include "binning/bin_matrix.hpp"
#include "cpu/sparse_columns.hpp"

namespace boostbin::cpu {

constexpr size_t tile_row_bytes = 32;
/// The cells between the histograms of a byte tile's columns. More than 256, so that the busy low
/// codes of different columns do not compete for the same cache sets.
constexpr uint32_t byte_column_cells = 264;

struct TileFeature {
  uint32_t feature = 0;
  FeatureBins bins;
  /// The tile's column that holds it.
  uint32_t column = 0;
  /// Where its bins start among the tile's cells, once those are folded.
  uint32_t first_cell = 0;
  /// Where its bins start in the tile's part of a histogram.
  uint32_t first_bin = 0;
};

/// Takes a bundle apart: cell `from` counts towards cell `to`.
struct Fold {
  uint32_t from = 0;
  uint32_t to = 0;
};

/// Exactly one of `bytes`, `words` and `sparse` holds the rows.
struct Tile {
  /// Codes, each relative to its column's cells.
  Buffer<uint8_t> bytes;
  /// Cell numbers, where some bundle has more codes than a byte holds.
  Buffer<uint16_t> words;
  /// Cell numbers too. Points to the matrix's own entries unless some went into bundles.
  const SparseRows* sparse = nullptr;
  std::unique_ptr<SparseRows> own_sparse;

  uint32_t columns = 0;
  /// From one row to the next: `columns` up to a power of two.
  uint32_t stride = 0;
  uint32_t cells = 0;
  uint32_t bins = 0;
  /// The average number of cells in a row.
  size_t row_cost = 0;
  std::vector<TileFeature> features;
  std::vector<Fold> folds;
};

std::vector<Tile> make_tiles(const BinMatrix& matrix, const SparseColumns& sparse);

}  // namespace boostbin::cpu
