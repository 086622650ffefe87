#pragma once

// Unsigned integers of one width, from 1 to 32 bits, laid end to end in 32-bit words, low bits
// first. Readers touch only the words that hold what they ask for, so there is no padding.

#include <atomic>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include "base/bit_field.hpp"
#include "base/host_device.hpp"

namespace boostbin {

/// The least width that holds every symbol below `alphabet`.
constexpr uint32_t symbol_width(uint32_t alphabet) {
  return alphabet <= 2 ? 1 : std::bit_width(alphabet - 1);
}

BOOSTBIN_HOST_DEVICE constexpr size_t words_for_symbols(size_t count, uint32_t width) {
  return words_for_bits(count * width);
}

/// A view of words in host or device memory. `Word` is `uint32_t`, const or not. Writers drop the
/// bits of a symbol that do not fit, so it cannot harm its neighbours.
template <typename Word>
struct PackedSymbols {
  Word* words = nullptr;
  uint32_t width = 0;

  template <std::same_as<const Word> Constant>
  BOOSTBIN_HOST_DEVICE operator PackedSymbols<Constant>() const {
    return {words, width};
  }

  [[nodiscard]] BOOSTBIN_HOST_DEVICE uint32_t operator[](size_t index) const {
    return static_cast<uint32_t>(bits(index * width, width)) & mask();
  }

  /// Symbols `4 * number` and the next three, for widths up to 16. The bits above them are junk.
  /// Where the compiler knows a whole-byte width, this is just one or two aligned loads.
  [[nodiscard]] BOOSTBIN_HOST_DEVICE uint64_t quad(size_t number) const {
    return bits(number * 4 * width, 4 * width);
  }

  [[nodiscard]] BOOSTBIN_HOST_DEVICE uint32_t mask() const { return ~0U >> (32 - width); }

  /// Sets one symbol, while other threads set other symbols of the same words.
  BOOSTBIN_HOST_DEVICE void atomic_write(size_t index, uint32_t symbol) const {
    for_each_part(index, symbol, [](Word& word, uint32_t place, uint32_t part) {
#ifdef __CUDA_ARCH__
      atomicAnd(&word, ~place);
      atomicOr(&word, part);
#else
      std::atomic_ref(word).fetch_and(~place, std::memory_order_relaxed);
      std::atomic_ref(word).fetch_or(part, std::memory_order_relaxed);
#endif
    });
  }

  /// The bulk writer: sets one whole word of a run of `count` symbols from `symbol_at(index)`.
  /// Threads that take different words need no atomics, and the words need no clearing.
  template <typename SymbolAt>
  BOOSTBIN_HOST_DEVICE void fill_word(size_t word, size_t count, SymbolAt&& symbol_at) const {
    const size_t start = word * bits_per_word;
    uint32_t packed = 0;
    for (size_t index = start / width; index < count && index * width < start + 32; ++index) {
      const uint32_t symbol = symbol_at(index) & mask();
      const size_t bit = index * width;
      packed |= bit < start ? symbol >> (start - bit) : symbol << (bit - start);
    }
    words[word] = packed;
  }

 private:
  /// At least `count` bits, up to 64, from `first` on.
  [[nodiscard]] BOOSTBIN_HOST_DEVICE uint64_t bits(size_t first, uint32_t count) const {
    const Word* const word = words + (first / bits_per_word);
    const auto skipped = static_cast<uint32_t>(first % bits_per_word);
    uint64_t result = word[0] >> skipped;
    if (skipped + count > 32) result |= uint64_t{word[1]} << (32 - skipped);
    if (skipped + count > 64) result |= uint64_t{word[2]} << (64 - skipped);
    return result;
  }

  /// Calls `put(word, place, part)` for the one or two words that hold a symbol.
  template <typename Put>
  BOOSTBIN_HOST_DEVICE void for_each_part(size_t index, uint32_t symbol, Put put) const {
    Word* const word = words + (index * width / bits_per_word);
    const uint64_t place = uint64_t{mask()} << (index * width % bits_per_word);
    const uint64_t placed = (uint64_t{symbol} << (index * width % bits_per_word)) & place;
    put(word[0], static_cast<uint32_t>(place), static_cast<uint32_t>(placed));
    if ((place >> 32) != 0) {
      put(word[1], static_cast<uint32_t>(place >> 32), static_cast<uint32_t>(placed >> 32));
    }
  }
};

}  // namespace boostbin
