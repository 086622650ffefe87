#include "read/delimited/byte_scan.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "read/delimited/byte_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace boostbin::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t word_bits = 64;

/// A bit for each of the 64 bytes at `text` that is one of `wanted`.
template <typename... Letters>
HWY_INLINE uint64_t match_word(const char* text, Letters... wanted) {
  const hn::CappedTag<uint8_t, word_bits> tag;
  uint64_t word = 0;
  HWY_UNROLL(4)
  for (size_t done = 0; done < word_bits; done += hn::Lanes(tag)) {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const uint8_t*>(text) + done);
    auto found = hn::FirstN(tag, 0);
    ((found = hn::Or(found, hn::Eq(bytes, hn::Set(tag, static_cast<uint8_t>(wanted))))), ...);
    uint64_t bits = 0;
    hn::StoreMaskBits(tag, found, reinterpret_cast<uint8_t*>(&bits));
    word |= bits << done;
  }
  return word;
}

MarkCounts mark_bytes(std::string_view text, std::array<char, 3> separators, ByteMarks& marks) {
  const size_t words = (text.size() + word_bits - 1) / word_bits;
  marks.cell_ends.resize(words);
  marks.line_ends.resize(words);
  MarkCounts counts;
  uint64_t carried_return = 0;
  for (size_t word = 0; word < words; ++word) {
    const char* const bytes = text.data() + (word * word_bits);
    const size_t left = text.size() - (word * word_bits);
    const uint64_t inside = left < word_bits ? (uint64_t{1} << left) - 1 : ~uint64_t{0};
    const uint64_t feeds = match_word(bytes, '\n') & inside;
    const uint64_t returns = match_word(bytes, '\r') & inside;
    const uint64_t cell_ends =
        (match_word(bytes, separators[0], separators[1], separators[2]) & inside) | feeds | returns;
    marks.line_ends[word] = feeds | returns;
    marks.cell_ends[word] = cell_ends;
    counts.cell_ends += hwy::PopCount(cell_ends);
    counts.lines += hwy::PopCount(returns | (feeds & ~((returns << 1) | carried_return)));
    carried_return = returns >> (word_bits - 1);
  }
  return counts;
}

/// Writes `base` plus the number of each set bit, and then junk, which avoids branches that could
/// not be predicted.
HWY_INLINE void list_bits(uint64_t bits, uint32_t base, uint32_t* next) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
  const hn::ScalableTag<uint32_t> tag;
#pragma GCC unroll 4
  for (uint32_t done = 0; done < word_bits; done += hn::Lanes(tag)) {
    const uint64_t some = (bits >> done) & 0xffff;
    const auto chosen = hn::LoadMaskBits(tag, reinterpret_cast<const uint8_t*>(&some));
    hn::StoreU(hn::Compress(hn::Add(hn::Iota(tag, done), hn::Set(tag, base)), chosen), tag, next);
    next += hwy::PopCount(some);
  }
#else
  for (constexpr size_t step = 8; bits != 0; next += step) {
#pragma GCC unroll 8
    for (size_t index = 0; index < step; ++index, bits &= bits - 1) {
      next[index] = base + std::countr_zero(bits);
    }
  }
#endif
}

size_t list_marks(const ByteMarks& marks, uint32_t* positions, uint32_t* line_ends) {
  uint32_t listed = 0;
  size_t lines = 0;
  for (size_t word = 0; word < marks.cell_ends.size(); ++word) {
    const uint64_t bits = marks.cell_ends[word];
    uint64_t ends = marks.line_ends[word];
    do {
      line_ends[lines] = listed + hwy::PopCount(bits & (ends ^ (ends - 1)));
      lines += ends != 0 ? 1 : 0;
      ends &= ends - 1;
    } while (ends != 0);
    list_bits(bits, (word * word_bits) + 1, positions + listed);
    listed += hwy::PopCount(bits);
  }
  return lines;
}

}  // namespace boostbin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boostbin {

HWY_EXPORT(mark_bytes);
HWY_EXPORT(list_marks);

MarkCounts mark_bytes(std::string_view text, std::array<char, 3> separators, ByteMarks& marks) {
  return HWY_DYNAMIC_DISPATCH(mark_bytes)(text, separators, marks);
}

size_t list_marks(const ByteMarks& marks, uint32_t* positions, uint32_t* line_ends) {
  return HWY_DYNAMIC_DISPATCH(list_marks)(marks, positions, line_ends);
}

}  // namespace boostbin
#endif
