// Symbols are fetched by plain loads: SIMD gathers are no faster on AMD's processors, and several
// times slower on the many of Intel's whose microcode guards against Downfall.

#include "cpu/partition.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "cpu/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/partition.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace boostbin::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Rows are moved this many at a time, so that their sides make one byte.
constexpr size_t batch = 8;

/// For each byte of sides, the shuffle that brings the rows with a set bit to the front.
alignas(64) constexpr auto shuffles = [] {
  std::array<std::array<BlockRow, batch>, 256> table{};
  for (size_t sides = 0; sides < table.size(); ++sides) {
    for (size_t lane = 0, place = 0; lane < batch; ++lane) {
      if (((sides >> lane) & 1) != 0) table[sides][place++] = 0x0100 + (0x0202 * lane);
    }
  }
  return table;
}();

#if HWY_TARGET != HWY_SCALAR

using Batch = hn::FixedTag<BlockRow, batch>;

/// The symbols of a batch of rows, one to a lane.
template <uint32_t Bits>
HWY_INLINE hn::Vec<Batch> load_symbols(const RowTest& test, const BlockRow* rows) {
  const Batch lanes;
  auto words = hn::Zero(lanes);
#pragma GCC unroll 8
  for (size_t lane = 0; lane < batch; ++lane) {
    const size_t byte = (size_t{rows[lane]} + (Bits == 4 ? test.skipped : 0)) * Bits / 8;
    words = hn::InsertLane(words, lane, packed_bin<16>(test.symbols + byte, 0));
  }
  if constexpr (Bits == 4) {
    const auto places = hn::Add(hn::LoadU(lanes, rows), hn::Set(lanes, test.skipped));
    words = hn::IfThenElse(hn::TestBit(places, hn::Set(lanes, 1)), hn::ShiftRight<4>(words), words);
  }
  return hn::And(words, hn::Set(lanes, (1 << Bits) - 1));
}

/// Writes a byte for each batch of `rows`, with a bit set for each row that goes left.
template <uint32_t Bits>
HWY_INLINE void find_sides(const RowTest& test, const BlockRow* rows, std::span<uint8_t> sides) {
  const auto prefetch = [&]() HWY_ATTR {
    prefetch_page_ahead(test.symbols + (size_t{rows[0]} * Bits / 8));
    prefetch_page_ahead(rows);
  };
  if (test.right_symbols.size() == 0) {
    for (uint8_t& byte : sides) {
      prefetch();
      size_t bits = 0;
#pragma GCC unroll 8
      for (size_t lane = batch; lane > 0; --lane)
        bits = (2 * bits) + test.side<Bits>(rows[lane - 1]);
      byte = bits;
      rows += batch;
    }
    return;
  }
  const Batch lanes;
  const auto first = hn::Set(lanes, test.right_symbols.begin);
  const auto last = hn::Set(lanes, test.right_symbols.size() - 1);
  for (uint8_t& byte : sides) {
    prefetch();
    const auto past_first = hn::Sub(load_symbols<Bits>(test, rows), first);
    hn::StoreMaskBits(lanes, hn::Gt(past_first, last), &byte);
    rows += batch;
  }
}

#endif

/// The left side is packed in place, behind the reading; the right waits in `spare`.
template <uint32_t Bits>
uint32_t partition_by(const RowTest test, std::span<BlockRow> rows, BlockRow* spare) {
  BlockRow* next = rows.data();
  BlockRow* const end = next + rows.size();
  BlockRow* left = next;
  BlockRow* right = spare;
#if HWY_TARGET != HWY_SCALAR
  const Batch lanes;
  // All sides are found first, so that no load waits to learn where an earlier store goes.
  std::array<uint8_t, (most_block_rows / batch) + sizeof(uint64_t)> all_sides;
  const std::span known(all_sides.data(), rows.size() / batch);
  find_sides<Bits>(test, next, known);
  for (const size_t sides : known) {
    const auto some = hn::LoadU(lanes, next);
    hn::StoreU(hn::TableLookupBytes(some, hn::Load(lanes, shuffles[sides].data())), lanes, left);
    hn::StoreU(hn::TableLookupBytes(some, hn::Load(lanes, shuffles[sides ^ 255].data())), lanes,
               right);
    next += batch;
    left += hwy::PopCount(sides);
    right += batch - hwy::PopCount(sides);
  }
#endif
  for (; next != end; ++next) {
    const size_t goes_left = test.side<Bits>(*next);
    *left = *right = *next;
    left += goes_left;
    right += 1 - goes_left;
  }
  std::copy(spare, right, left);
  return static_cast<uint32_t>(left - rows.data());
}

uint32_t partition_block(const RowTest& test, std::span<BlockRow> rows) {
  thread_local std::vector<BlockRow> spare(most_block_rows + batch);
  if (test.bits == 4) return partition_by<4>(test, rows, spare.data());
  return (test.bits == 8 ? partition_by<8> : partition_by<16>)(test, rows, spare.data());
}

}  // namespace boostbin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boostbin::cpu {
namespace {

HWY_EXPORT(partition_block);

template <uint32_t Bits>
void label(const RowTest test, std::span<const BlockRow> rows, uint32_t right, uint32_t* leaves) {
#pragma GCC unroll 4
  for (const BlockRow row : rows) {
    prefetch_page_ahead(test.symbols + (size_t{row} * Bits / 8));
    leaves[row] = right - test.side<Bits>(row);
  }
}

}  // namespace

uint32_t partition_rows(const RowTest& test, std::span<BlockRow> rows) {
  return HWY_DYNAMIC_DISPATCH(partition_block)(test, rows);
}

uint32_t partition_listed(std::span<BlockRow> listed, bool listed_go_left,
                          std::span<BlockRow> rows) {
  if (rows.empty()) return 0;
  // The searches have no branch to foresee and do not wait for each other, so several overlap.
  size_t found = 0;
  for (const BlockRow wanted : listed) {
    size_t place = 0;
    for (size_t left = rows.size(); left > 1; left -= left / 2) {
      place += (rows[place + (left / 2)] <= wanted ? 1 : 0) * (left / 2);
    }
    listed[found] = place;
    found += rows[place] == wanted ? 1 : 0;
  }
  if (found == 0) return listed_go_left ? 0 : rows.size();

  // Each of those places is traded for its row, and the gap is closed.
  auto others_end = rows.begin() + listed.front();
  for (size_t index = 0; index < found; ++index) {
    const auto gap = rows.begin() + listed[index];
    listed[index] = *gap;
    const auto next_gap = index + 1 < found ? rows.begin() + listed[index + 1] : rows.end();
    others_end = std::copy(gap + 1, next_gap, others_end);
  }
  if (listed_go_left) std::copy_backward(rows.begin(), others_end, rows.end());
  std::copy_n(listed.begin(), found, listed_go_left ? rows.begin() : others_end);
  return listed_go_left ? found : rows.size() - found;
}

void label_rows(const RowTest& test, std::span<const BlockRow> rows, uint32_t left,
                uint32_t* leaves) {
  const auto label_each = test.bits == 8 ? label<8> : test.bits == 4 ? label<4> : label<16>;
  label_each(test, rows, left + 1, leaves);
}

}  // namespace boostbin::cpu
#endif
