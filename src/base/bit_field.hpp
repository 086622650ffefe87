#pragma once

// Sets of small integers, for categories and features. Bit i is bit i % 32 of word i / 32 on the
// host, on the device and in files, and a bit beyond the end is unset.

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/host_device.hpp"

namespace boostbin {

constexpr size_t bits_per_word = 32;

BOOSTBIN_HOST_DEVICE constexpr size_t words_for_bits(size_t bits) {
  return (bits + bits_per_word - 1) / bits_per_word;
}

/// A view of words in host or device memory. `Word` is `uint32_t`, const or not.
template <typename Word>
struct BitSpan {
  Word* words = nullptr;
  size_t word_count = 0;

  [[nodiscard]] BOOSTBIN_HOST_DEVICE bool test(size_t bit) const {
    return bit / bits_per_word < word_count && (words[bit / bits_per_word] & mask(bit)) != 0;
  }
  BOOSTBIN_HOST_DEVICE void set(size_t bit) const { words[bit / bits_per_word] |= mask(bit); }

  BOOSTBIN_HOST_DEVICE void atomic_set(size_t bit) const {
#ifdef __CUDA_ARCH__
    atomicOr(&words[bit / bits_per_word], mask(bit));
#else
    std::atomic_ref(words[bit / bits_per_word]).fetch_or(mask(bit), std::memory_order_relaxed);
#endif
  }

  BOOSTBIN_HOST_DEVICE static constexpr uint32_t mask(size_t bit) {
    return uint32_t{1} << (bit % bits_per_word);
  }
};

/// A set that owns its words on the host.
class BitField {
 public:
  BitField() = default;
  explicit BitField(size_t bits) : words_(words_for_bits(bits)) {}
  explicit BitField(std::vector<uint32_t> words) : words_(std::move(words)) {}

  /// All of 0 to `bits - 1`.
  static BitField full(size_t bits) {
    std::vector<uint32_t> words(words_for_bits(bits), ~uint32_t{0});
    if (bits % bits_per_word != 0) words.back() = BitSpan<uint32_t>::mask(bits) - 1;
    return BitField(std::move(words));
  }

  [[nodiscard]] BitSpan<const uint32_t> view() const { return {words_.data(), words_.size()}; }
  [[nodiscard]] BitSpan<uint32_t> edit() { return {words_.data(), words_.size()}; }
  [[nodiscard]] std::span<const uint32_t> words() const { return words_; }

  [[nodiscard]] bool test(size_t bit) const { return view().test(bit); }
  void set(size_t bit) { edit().set(bit); }
  void clear(size_t bit) { words_[bit / bits_per_word] &= ~BitSpan<uint32_t>::mask(bit); }

  BitField& operator|=(const BitField& other) {
    words_.resize(std::max(words_.size(), other.words_.size()));
    for (size_t word = 0; word < other.words_.size(); ++word) words_[word] |= other.words_[word];
    return *this;
  }
  BitField& operator&=(const BitField& other) {
    for (size_t word = 0; word < words_.size(); ++word) {
      words_[word] &= word < other.words_.size() ? other.words_[word] : 0;
    }
    return *this;
  }

  /// Calls `visit(bit)` for each member, in rising order.
  void for_each(auto&& visit) const {
    for (size_t word = 0; word < words_.size(); ++word) {
      for (uint32_t rest = words_[word]; rest != 0; rest &= rest - 1) {
        visit(static_cast<uint32_t>((word * bits_per_word) + std::countr_zero(rest)));
      }
    }
  }

  bool operator==(const BitField&) const = default;

 private:
  std::vector<uint32_t> words_;
};

}  // namespace boostbin
