#pragma once

// The row-major layout that histograms are filled from. A dense tile holds a few bundles, so that
// a row of it lies within one cache line and its histogram stays in cache while it is filled,
// subtracted and searched. The rare features that are in no bundle make one sparse tile.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "binning/bin_matrix.hpp"
#include "cpu/sparse_columns.hpp"
#include "runtime/buffer.hpp"

namespace boostbin::cpu {

/// A dense row ends with a gradient slot for its narrow pair, which the root fills. Every other
/// node then finds a row's bins and gradient in one cache line, and no pair need be partitioned.
constexpr size_t gradient_slot_bytes = sizeof(uint32_t);
constexpr size_t tile_code_bytes = 32 - gradient_slot_bytes;
/// The cells between the histograms of byte columns. More than 256, so that the busy low codes of
/// different columns do not compete for the same cache sets.
constexpr uint32_t byte_column_cells = 264;

struct TileFeature {
  uint32_t feature = 0;
  FeatureBins bins;
  /// The tile's column that holds it.
  uint32_t column = 0;
  /// Where its sums start among the tile's cells, once those are folded.
  uint32_t first_cell = 0;
  /// Where they start in the tile's part of a histogram.
  uint32_t first_bin = 0;
};

/// After filling, cell `from` is added to cell `to`. That is how a bundle is taken apart.
struct Fold {
  uint32_t from = 0;
  uint32_t to = 0;
};

/// Each row has its word columns, its byte columns and, at its end, its gradient slot.
struct DenseRows {
  Buffer<uint8_t> bytes;
  /// Bundles of over 256 codes. A word is the number of a cell after those of the byte columns.
  uint32_t word_columns = 0;
  uint32_t byte_columns = 0;
  /// A power of two.
  uint32_t stride = 0;
  /// False for paged rows, which would have to be written back for every tree.
  bool has_gradient_slots = true;
};

/// Each row's cell numbers, in 16 bits if they all fit.
struct SparseCells {
  Buffer<uint64_t> row_starts;
  Buffer<uint16_t> narrow;
  Buffer<uint32_t> wide;
};

struct Tile {
  DenseRows dense;
  SparseCells sparse;
  uint32_t cells = 0;
  uint32_t bins = 0;
  /// The average number of cells in a row.
  size_t row_cost = 0;
  /// By rising column and bin.
  std::vector<TileFeature> features;
  std::vector<Fold> folds;

  [[nodiscard]] bool is_sparse() const { return !sparse.row_starts.empty(); }
};

/// Collective. The tiles of all ranks differ only in their rows, so their histograms add up.
std::vector<Tile> make_tiles(const Dataset& data, const SparseColumns& sparse);

}  // namespace boostbin::cpu
