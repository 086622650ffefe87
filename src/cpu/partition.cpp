#include "cpu/partition.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/partition.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace boostbin::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<uint32_t, partition_lanes>;

/// Which lanes' rows go left. A small set of symbols is looked up in a register.
template <bool SmallSet>
HWY_INLINE hn::Mask<Words> test_rows(const RowTest& test, hn::Vec<Words> rows) {
  const Words words;
  const hn::RebindToSigned<Words> indices;
  const int width_shift = std::countr_zero(test.bits);
  const auto within_word = hn::Set(words, 31);

  const auto place = hn::Sub(rows, hn::Set(words, test.first_row));
  const auto word =
      hn::GatherIndex(words, static_cast<const uint32_t*>(test.symbols),
                      hn::BitCast(indices, hn::ShiftRightSame(place, 5 - width_shift)));
  const auto symbol =
      hn::And(hn::Shr(word, hn::And(hn::ShiftLeftSame(place, width_shift), within_word)),
              hn::Set(words, (1U << test.bits) - 1));

  const auto set_index = hn::BitCast(indices, hn::ShiftRight<5>(symbol));
  const auto set_word = SmallSet ? hn::TableLookupLanes(hn::LoadU(words, test.left_symbols.data()),
                                                        hn::IndicesFromVec(words, set_index))
                                 : hn::GatherIndex(words, test.left_symbols.data(), set_index);
  return hn::TestBit(hn::Shr(set_word, hn::And(symbol, within_word)), hn::Set(words, 1));
}

/// The left side is packed in place, behind the reading; the right waits in `spare`.
template <bool SmallSet, bool WithPairs>
uint32_t partition_with(const RowTest test, std::span<uint32_t> all_rows, uint32_t* pairs,
                        uint32_t* spare) {
  const Words words;
  const size_t lanes = hn::Lanes(words);
  const size_t count = all_rows.size();
  uint32_t* const rows = all_rows.data();
  uint32_t* const spare_pairs = spare + count + lanes;
  size_t left = 0;
  size_t done = 0;
  for (; done + lanes <= count; done += lanes) {
    const auto some_rows = hn::LoadU(words, rows + done);
    const auto goes_left = test_rows<SmallSet>(test, some_rows);
    hn::StoreU(hn::Compress(some_rows, goes_left), words, rows + left);
    hn::StoreU(hn::CompressNot(some_rows, goes_left), words, spare + done - left);
    if constexpr (WithPairs) {
      const auto some_pairs = hn::LoadU(words, pairs + done);
      hn::StoreU(hn::Compress(some_pairs, goes_left), words, pairs + left);
      hn::StoreU(hn::CompressNot(some_pairs, goes_left), words, spare_pairs + done - left);
    }
    left += hn::CountTrue(words, goes_left);
  }

  // The places past the end are another node's, so the last rows move one by one.
  if (done < count) {
    std::array<uint32_t, partition_lanes> sides;
    const auto present = hn::FirstN(words, count - done);
    const auto last_rows = hn::IfThenElse(present, hn::MaskedLoad(present, words, rows + done),
                                          hn::Set(words, test.first_row));
    hn::StoreU(hn::VecFromMask(words, test_rows<SmallSet>(test, last_rows)), words, sides.data());
    for (size_t lane = 0; done < count; ++lane, ++done) {
      rows[left] = spare[done - left] = rows[done];
      if constexpr (WithPairs) pairs[left] = spare_pairs[done - left] = pairs[done];
      left += sides[lane] & 1;
    }
  }
  std::copy_n(spare, count - left, rows + left);
  if constexpr (WithPairs) std::copy_n(spare_pairs, count - left, pairs + left);
  return static_cast<uint32_t>(left);
}

uint32_t partition_any(const RowTest& test, std::span<uint32_t> rows, uint32_t* pairs,
                       uint32_t* spare) {
  const size_t set_words =
      test.bits <= 8 ? ((1U << test.bits) + 31) / 32 : test.left_symbols.size();
  if (set_words <= hn::Lanes(Words())) {
    return pairs != nullptr ? partition_with<true, true>(test, rows, pairs, spare)
                            : partition_with<true, false>(test, rows, pairs, spare);
  }
  return pairs != nullptr ? partition_with<false, true>(test, rows, pairs, spare)
                          : partition_with<false, false>(test, rows, pairs, spare);
}

}  // namespace boostbin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boostbin::cpu {

HWY_EXPORT(partition_any);

uint32_t partition_rows(const RowTest& test, std::span<uint32_t> rows, uint32_t* pairs) {
  thread_local std::vector<uint32_t> spare;
  spare.resize(std::max(spare.size(), 2 * (rows.size() + partition_lanes)));
  return HWY_DYNAMIC_DISPATCH(partition_any)(test, rows, pairs, spare.data());
}

}  // namespace boostbin::cpu
#endif
