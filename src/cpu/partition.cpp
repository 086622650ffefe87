#include "cpu/partition.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "binning/dense_column.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/partition.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/compress-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boostbin::cpu::HWY_NAMESPACE {

constexpr size_t strip_rows = 128;

/// Calls `use(index, place, side)` for each row. These are plain loads because SIMD gathers are
/// several times slower on the many processors whose microcode guards against Downfall.
template <typename Use>
HWY_INLINE void for_each_side(const RowTest test, std::span<const uint32_t> rows, Use use) {
  const auto with_bits = [&]<uint32_t Bits>() HWY_ATTR {
    const size_t count = rows.size();
#pragma GCC unroll 8
    for (size_t index = 0; index < count; ++index) {
      const size_t place = rows[index] - test.first_row;
      use(index, place, test.goes_left[packed_bin<Bits>(test.symbols, place)]);
    }
  };
  if (test.bits == 8) return with_bits.template operator()<8>();
  if (test.bits == 4) return with_bits.template operator()<4>();
  with_bits.template operator()<16>();
}

/// Packs the values on the left side to `left` and the others to `right`, and returns how many went
/// left. `left` may be `values` or lie before it; `right` needs a vector's slack.
HWY_INLINE size_t deal(const uint32_t* values, std::span<const uint8_t> sides, uint32_t* left,
                       uint32_t* right) {
  const Words words;
  const hn::Rebind<uint8_t, Words> bytes;
  const size_t lanes = hn::Lanes(words);
  size_t lefts = 0;
  size_t done = 0;
  for (; done + lanes <= sides.size(); done += lanes) {
    const auto side = hn::PromoteTo(words, hn::LoadU(bytes, &sides[done]));
    const auto goes_left = hn::TestBit(side, hn::Set(words, 1));
    const auto some = hn::LoadU(words, values + done);
    hn::StoreU(compress(some, goes_left), words, left + lefts);
    hn::StoreU(compress(some, hn::Not(goes_left)), words, right + done - lefts);
    lefts += hn::CountTrue(words, goes_left);
  }
  for (; done < sides.size(); ++done) {
    left[lefts] = right[done - lefts] = values[done];
    lefts += sides[done];
  }
  return lefts;
}

/// The left side is packed in place, behind the reading; the right waits in a spare array.
uint32_t partition_in_strips(const RowTest& test, std::span<uint32_t> rows, uint32_t* pairs) {
  const size_t room = rows.size() + hn::Lanes(Words());
  thread_local std::vector<uint32_t> spare;
  spare.resize(std::max(spare.size(), 2 * room));
  uint32_t* const spare_rows = spare.data();
  uint32_t* const spare_pairs = spare_rows + room;

  size_t lefts = 0;
  for (size_t done = 0; done < rows.size(); done += strip_rows) {
    const std::span strip = rows.subspan(done, std::min(strip_rows, rows.size() - done));
    // The next strip comes from memory while this one is tested.
    for (size_t ahead = done + strip_rows; ahead < done + strip_rows + strip.size(); ahead += 16) {
      __builtin_prefetch(rows.data() + ahead);
      if (pairs != nullptr) __builtin_prefetch(pairs + ahead);
    }
    std::array<uint8_t, strip_rows> sides;
    for_each_side(test, strip, [&](size_t index, size_t, uint8_t side) { sides[index] = side; });
    const std::span known(sides.data(), strip.size());
    if (pairs != nullptr) deal(pairs + done, known, pairs + lefts, spare_pairs + done - lefts);
    lefts += deal(strip.data(), known, rows.data() + lefts, spare_rows + done - lefts);
  }
  std::copy_n(spare_rows, rows.size() - lefts, rows.data() + lefts);
  if (pairs != nullptr) std::copy_n(spare_pairs, rows.size() - lefts, pairs + lefts);
  return static_cast<uint32_t>(lefts);
}

void label_each(const RowTest& test, std::span<const uint32_t> rows, uint32_t left,
                uint32_t* leaves) {
  for_each_side(test, rows,
                [=](size_t, size_t place, uint8_t side) { leaves[place] = left + 1 - side; });
}

}  // namespace boostbin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boostbin::cpu {

HWY_EXPORT(partition_in_strips);
HWY_EXPORT(label_each);

uint32_t partition_rows(const RowTest& test, std::span<uint32_t> rows, uint32_t* pairs) {
  return HWY_DYNAMIC_DISPATCH(partition_in_strips)(test, rows, pairs);
}

void label_rows(const RowTest& test, std::span<const uint32_t> rows, uint32_t left,
                uint32_t* leaves) {
  HWY_DYNAMIC_DISPATCH(label_each)(test, rows, left, leaves);
}

}  // namespace boostbin::cpu
#endif
