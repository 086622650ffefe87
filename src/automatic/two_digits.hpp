#pragma once

#include <fmt/core.h>

#include <charconv>
#include <string>

namespace boostbin {

/// For a setting that is chosen and then shown: two digits are as good as more, and read better.
inline double two_digits(double value) {
  const std::string text = fmt::format("{:.1e}", value);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace boostbin
