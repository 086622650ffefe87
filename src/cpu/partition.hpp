#pragma once

#include <cstdint>
#include <span>

namespace boostbin::cpu {

/// Packed symbols, one for each row from `first_row` on, and the side that each symbol takes.
struct RowTest {
  const uint8_t* symbols = nullptr;
  uint32_t first_row = 0;
  /// 4, 8 or 16.
  uint32_t bits = 0;
  /// For each symbol, 1 if it goes left and 0 if not.
  const uint8_t* goes_left = nullptr;
};

/// Moves the rows that go left to the front, keeping the order on both sides, and returns their
/// number. `pairs`, unless null, move with them.
uint32_t partition_rows(const RowTest& test, std::span<uint32_t> rows, uint32_t* pairs);

/// Writes `leaves[row - first_row]` for each of `rows`: `left`, or `left + 1` if it goes right.
void label_rows(const RowTest& test, std::span<const uint32_t> rows, uint32_t left,
                uint32_t* leaves);

}  // namespace boostbin::cpu
