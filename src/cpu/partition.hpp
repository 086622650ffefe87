#pragma once

#include <cstdint>
#include <span>

#include "binning/dense_column.hpp"
#include "cpu/row_order.hpp"

namespace boostbin::cpu {

/// Packed symbols, one for each row of a block, and the side that each symbol takes.
struct RowTest {
  /// One byte past them can be read.
  const uint8_t* symbols = nullptr;
  /// 4, 8 or 16.
  uint32_t bits = 0;
  /// For each symbol, 1 if it goes left and 0 if not.
  const uint8_t* goes_left = nullptr;
  /// The symbols that go right, if they are one run; else empty.
  Range right_symbols;
  /// 1 if the block's first row is the second of a byte.
  uint32_t skipped = 0;

  template <uint32_t Bits>
  [[nodiscard]] uint8_t side(BlockRow row) const {
    return goes_left[packed_bin<Bits>(symbols, row + (Bits == 4 ? skipped : 0))];
  }
};

/// Moves the rows that go left to the front, keeping the order on both sides, and returns their
/// number.
uint32_t partition_rows(const RowTest& test, std::span<BlockRow> rows);

/// The same for rising `rows`, of which few take one side: those in `listed`, which also rises. It
/// may have other rows too, and is spoilt.
uint32_t partition_listed(std::span<BlockRow> listed, bool listed_go_left,
                          std::span<BlockRow> rows);

/// Writes `leaves[row]` for each of `rows`: `left`, or `left + 1` if it goes right.
void label_rows(const RowTest& test, std::span<const BlockRow> rows, uint32_t left,
                uint32_t* leaves);

}  // namespace boostbin::cpu
