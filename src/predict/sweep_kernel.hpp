#pragma once

// The inner loops of a `Sweep`, compiled for each instruction set.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace boostbin {

constexpr size_t sweep_rows = 256;
constexpr size_t most_swept_leaves = 256;
constexpr int32_t thresholds_per_part = 255;
constexpr uint32_t codes_per_part = 128;
/// Bytes compare as signed, which every instruction set can do.
constexpr int32_t lowest_byte = -128;

using Ranks = std::array<int32_t, sweep_rows>;

constexpr size_t search_width = 16;
struct alignas(64) SearchBlock {
  std::array<float, search_width> limits;
};
/// Rising limits that end in infinity. The lowest level of a search tree holds the thresholds, and
/// each other level the last limit of every block below it.
using SearchLevel = std::vector<SearchBlock>;

/// A byte for each row of a tile.
struct alignas(64) ByteColumn {
  std::array<int8_t, sweep_rows> rows{};
};

/// The bytes that a sweep reads. A column's are its own, unless it borrows some that lie elsewhere.
class SweepColumns {
 public:
  explicit SweepColumns(size_t count) : own_(count) {
    for (const ByteColumn& column : own_) starts_.push_back(column.rows.data());
  }
  SweepColumns(const SweepColumns&) = delete;
  SweepColumns& operator=(const SweepColumns&) = delete;

  ByteColumn& own(size_t column) { return own_[column]; }
  /// `bytes` can be read for `sweep_rows` rows.
  void borrow(size_t column, const uint8_t* bytes) {
    starts_[column] = reinterpret_cast<const int8_t*>(bytes);
  }
  [[nodiscard]] const int8_t* const* starts() const { return starts_.data(); }

 private:
  std::vector<ByteColumn> own_;
  std::vector<const int8_t*> starts_;
};

/// Which of 128 categories go right.
struct alignas(16) CategoryTable : std::array<uint8_t, 16> {};

/// A split, or for many categories a part of one. Bytes are stored four times over, because a
/// word is spread across a register by the load alone.
struct SweepStep {
  uint32_t column = 0;
  uint32_t from = 0;
  uint32_t to = 0;
  /// A row goes right if its byte, with `shift` added and wrapped round, is above `limit`.
  uint32_t limit = 0;
  uint32_t shift = 0;
  /// For categories, one more than the number of a table. `column` then holds the index of each
  /// row's byte in the table, and the next column its bit.
  uint32_t table = 0;
};

inline uint32_t four_times(int32_t byte) { return static_cast<uint8_t>(byte) * 0x01010101U; }

/// How many thresholds are below each cell. `levels` run from the top of their search tree down.
void rank_cells(std::span<const float> cells, std::span<const SearchLevel> levels, Ranks& ranks);

/// Each rank within one part of the thresholds. A missing value is the highest byte or the lowest.
/// `cells` is in a tile, so it may be read up to the end of its last group.
void encode_ranks(std::span<const float> cells, const Ranks& ranks, int32_t part,
                  bool missing_goes_right, ByteColumn& column);

/// Moves on the places of the first `rows` rows, and perhaps of others up to `sweep_rows`. A place
/// starts at 0, and after all a tree's steps is the row's leaf, counted from the left.
void run_sweep(std::span<const SweepStep> steps, const CategoryTable* tables,
               const SweepColumns& columns, size_t rows, uint8_t* places);

/// Adds the values of each row's leaf in a shared tree to `sums`, which has `classes` for each row.
void add_class_values(std::span<const uint32_t> ends, const float* const* by_node, size_t classes,
                      double* sums);

/// The rows that one instruction of `run_sweep` covers on this processor.
size_t sweep_lanes();

}  // namespace boostbin
