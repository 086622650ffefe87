#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "cpu/row_order.hpp"
#include "cpu/tiles.hpp"
#include "runtime/buffer.hpp"
#include "tree/fixed_point.hpp"

namespace boostbin::cpu {

/// Which planes of integers a tree's histograms have.
struct HistogramLayout {
  /// Whether each gradient lies above its hessian in one plane, as in a cell. Small sums can.
  bool packed = false;
  bool counts_rows = false;

  [[nodiscard]] size_t planes() const { return (packed ? 1 : 2) + (counts_rows ? 1 : 0); }
  /// What each plane would hold.
  [[nodiscard]] std::array<int64_t, 3> spread(const Sums& sums) const {
    if (packed) return {(sums.gradient << 32) + sums.hessian, sums.rows};
    return {sums.gradient, sums.hessian, sums.rows};
  }
};

/// A tile's part of a histogram. In a dense tile each bin holds the sum of itself and the feature's
/// bins before it: subtraction works as well on those, and a search then has no running sum to wait
/// for.
struct TileHistogram {
  int64_t* data = nullptr;
  size_t bins = 0;
  HistogramLayout layout;

  [[nodiscard]] size_t planes() const { return layout.planes(); }
  [[nodiscard]] int64_t* plane(size_t index) const { return data + (index * bins); }
  [[nodiscard]] int64_t gradient(size_t bin) const {
    return layout.packed ? data[bin] >> 32 : data[bin];
  }
  [[nodiscard]] int64_t hessian(size_t bin) const {
    return layout.packed ? data[bin] & 0xffffffff : data[bins + bin];
  }
  [[nodiscard]] Sums at(size_t bin) const {
    return {gradient(bin), hessian(bin), layout.counts_rows ? plane(planes() - 1)[bin] : 0};
  }
};

/// What one pass over the rows adds up. Each is a single 64-bit addition for a cell.
enum class Channel : uint8_t { narrow_pair, wide_gradient, wide_hessian, row_count };

/// The rows of a node in some blocks, over some features of a tile.
struct HistogramJob {
  /// The root's job writes to its gradient slots.
  Tile* tile = nullptr;
  /// Those that the tree uses, counted from the first byte column.
  std::span<const uint32_t> byte_columns;
  /// Places in the tile's features. In a dense tile, the others' bins are left as they were.
  std::span<const uint32_t> features;
  const RowOrder* order = nullptr;
  std::span<const Block> blocks;
  uint32_t node = 0;
  bool wide = false;
};

/// One thread's means of filling histograms. A sparse feature's common bin stays empty.
class HistogramFiller {
 public:
  explicit HistogramFiller(size_t most_cells);

  void fill(const HistogramJob& job, const TileHistogram& out);

 private:
  void fill_channel(const HistogramJob& job, Channel channel, const TileHistogram& out);
  void stage(const HistogramJob& job, Channel channel, uint32_t first_row, Range places);
  void add_staged(const HistogramJob& job, Channel channel, size_t count, uint64_t* cells);

  /// Zero between uses.
  Buffer<uint64_t> cells_;
  /// A node's rows are scattered over the blocks. Lining them up here gives the inner loop one
  /// long run to prefetch along.
  Buffer<uint32_t> rows_;
  Buffer<uint64_t> addends_;
  size_t staged_ = 0;
};

}  // namespace boostbin::cpu
