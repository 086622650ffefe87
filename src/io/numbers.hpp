#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace boostbin {

/// How a file writes numbers. Blanks and apostrophes always may group thousands.
struct NumberStyle {
  char decimal = '.';
  /// Zero for none.
  char thousands = 0;
  /// Whether a key or the file has shown which mark is which.
  bool settled = false;
};

/// The correctly rounded value of `text`. It may be infinite, but is never NaN.
std::optional<double> parse_number(std::string_view text, const NumberStyle& style = {});

/// What a cell shows about its file's style.
enum class NumberClue : uint8_t {
  not_a_number,
  none,
  decimal_point,
  decimal_comma,
  /// As `1,234`, which is a number in both styles.
  unclear_comma,
};
NumberClue number_clue(std::string_view text);

/// Whether `text` is a number in any style, or one dressed up as `$1,200`, `12%`, `(3.5)` or
/// `3.5-`.
bool looks_like_amount(std::string_view text);

}  // namespace boostbin
