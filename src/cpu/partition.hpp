#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace boostbin::cpu {

/// The most 32-bit lanes that the kernel uses, and so the slack that its arrays need.
constexpr size_t partition_lanes = 16;

/// Packed symbols, one for each row from `first_row` on, and the set of them that goes left.
struct RowTest {
  const void* symbols = nullptr;
  uint32_t first_row = 0;
  /// 1, 4, 8 or 16.
  uint32_t bits = 0;
  /// At least `partition_lanes` words.
  std::span<const uint32_t> left_symbols;
};

/// Moves the rows that go left to the front, keeping the order on both sides, and returns their
/// number. `pairs`, unless null, move with them.
uint32_t partition_rows(const RowTest& test, std::span<uint32_t> rows, uint32_t* pairs);

}  // namespace boostbin::cpu
