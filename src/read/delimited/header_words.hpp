#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/dictionary.hpp"

namespace boostbin {

/// Knows a header when it comes again among the rows, as it does in files that were joined.
class HeaderWords {
 public:
  HeaderWords() = default;
  explicit HeaderWords(std::span<const std::string> cells);

  /// A test that is cheap enough for every row: whether a name has the length and first letter of
  /// `text`, which is not empty.
  [[nodiscard]] bool may_hold(std::string_view text) const {
    return (lengths_[static_cast<uint8_t>(text.front())] & length_bit(text)) != 0;
  }
  [[nodiscard]] bool holds(std::string_view text) const;

  /// Whether `cells` are the names, in any order and letter case.
  [[nodiscard]] bool are_all_in(std::span<const std::string> cells) const;
  /// Whether each of `cells` is empty, or the name in its place.
  [[nodiscard]] bool are_in_order(std::span<const std::string> cells) const;

 private:
  static uint64_t length_bit(std::string_view text) { return uint64_t{1} << (text.size() % 64); }

  Dictionary folded_;
  std::vector<uint32_t> codes_;
  std::array<uint64_t, 256> lengths_{};
};

}  // namespace boostbin
