#include "base/packed_symbols.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "base/random.hpp"
#include "runtime/parallel.hpp"

namespace boostbin {
namespace {

constexpr uint32_t symbol_count = 132;

/// Wider than any width but 32, to show that the excess is dropped.
uint32_t oversized_symbol(size_t index) { return RandomKey(7).bits(index); }

std::vector<uint32_t> packed_bit_by_bit(uint32_t width) {
  BitField bits(symbol_count * width);
  for (size_t bit = 0; bit < symbol_count * width; ++bit) {
    if ((oversized_symbol(bit / width) >> (bit % width) & 1) != 0) bits.set(bit);
  }
  return {bits.words().begin(), bits.words().end()};
}

TEST(PackedSymbols, WidthHoldsTheAlphabet) {
  EXPECT_EQ(symbol_width(0), 1U);
  EXPECT_EQ(symbol_width(2), 1U);
  EXPECT_EQ(symbol_width(256), 8U);
  EXPECT_EQ(symbol_width(257), 9U);
  EXPECT_EQ(symbol_width(~0U), 32U);
  EXPECT_EQ(words_for_symbols(size_t{1} << 33, 28), size_t{7} << 30);
}

TEST(PackedSymbols, EveryWriterGivesThePlainLayout) {
  for (uint32_t width = 1; width <= 32; ++width) {
    SCOPED_TRACE(width);
    const std::vector<uint32_t> expected = packed_bit_by_bit(width);
    std::vector<uint32_t> words(words_for_symbols(symbol_count, width), ~0U);
    const PackedSymbols<uint32_t> symbols{words.data(), width};
    const auto spoil = [&] {
      for (size_t index = 0; index < symbol_count; ++index) {
        symbols.atomic_write(index, ~symbols[index]);
      }
    };

    for (size_t word = 0; word < words.size(); ++word) {
      symbols.fill_word(word, symbol_count, oversized_symbol);
    }
    EXPECT_EQ(words, expected);

    spoil();
    EXPECT_NE(words, expected);
    spoil();
    EXPECT_EQ(words, expected);

    spoil();
    with_threads(3, [&] {
      parallel_for(symbol_count,
                   [&](size_t index) { symbols.atomic_write(index, oversized_symbol(index)); });
    });
    EXPECT_EQ(words, expected);
  }
}

TEST(PackedSymbols, ReadsSinglyAndByFours) {
  for (uint32_t width = 1; width <= 32; ++width) {
    const std::vector<uint32_t> words = packed_bit_by_bit(width);
    const PackedSymbols<const uint32_t> symbols{words.data(), width};
    for (size_t index = 0; index < symbol_count; ++index) {
      const uint32_t expected = oversized_symbol(index) % (uint64_t{1} << width);
      ASSERT_EQ(symbols[index], expected) << width;
      if (width > 16) continue;
      ASSERT_EQ(symbols.quad(index / 4) >> (index % 4 * width) & symbols.mask(), expected) << width;
    }
  }
}

}  // namespace
}  // namespace boostbin
