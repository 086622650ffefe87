#pragma once

// Numbers and lists, as the writers spell them.

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <string>
#include <string_view>

namespace boostbin {

/// The shortest text that reads back as `number`. It has an exponent, so no reader takes it for an
/// integer.
std::string real_text(std::floating_point auto number) {
  std::array<char, 32> digits;
  return {digits.data(),
          std::to_chars(digits.begin(), digits.end(), number, std::chars_format::scientific).ptr};
}

/// JSON has no infinity, so that becomes a number which overflows a float32.
inline std::string json_float(float number) {
  if (std::isnan(number)) return "null";
  if (std::isinf(number)) return number < 0 ? "-1e+39" : "1e+39";
  return real_text(number);
}

/// `text_of(item)` for each item, with `separator` between each two. Whole numbers become digits.
std::string listed(const auto& items, std::string_view separator, auto&& text_of) {
  std::string text;
  std::string_view before;
  for (const auto& item : items) {
    text += before;
    before = separator;
    if constexpr (std::integral<decltype(text_of(item))>) {
      text += std::to_string(text_of(item));
    } else {
      text += text_of(item);
    }
  }
  return text;
}

std::string listed(const auto& items, std::string_view separator) {
  return listed(items, separator, [](auto item) { return item; });
}

}  // namespace boostbin
