#pragma once

// The text of an exported C file, and its literals.

#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "boostbin/parameters.hpp"
#include "exchange/text.hpp"

namespace boostbin {

/// All but the plainest characters are escaped, so no name can end a string or form a trigraph.
inline std::string c_string(const std::string& text) {
  std::string literal = "\"";
  for (const uint8_t byte : text) {
    const bool is_plain = byte >= ' ' && byte <= '~' &&
                          std::string_view(R"("\?/)").find(byte) == std::string_view::npos;
    literal += is_plain ? std::string(1, byte) : fmt::format("\\{:03o}", byte);
  }
  return literal + '"';
}

inline std::string c_float(float number) {
  if (std::isnan(number)) return "NAN";
  if (std::isinf(number)) return number < 0 ? "-INFINITY" : "INFINITY";
  return real_text(number) + 'f';
}

inline std::string c_double(double number) {
  return std::isfinite(number) ? real_text(number) : c_float(static_cast<float>(number));
}

class CFile {
 public:
  CFile(std::string_view prefix, std::string_view row_type)
      : prefix_(prefix), row_type_(row_type) {}

  /// In `code`, @ stands for the prefix and $ for the type of a row's numbers. No name of the
  /// user's ever goes in it.
  void add_code(std::string_view code) {
    for (const char letter : code) {
      text_ += letter == '@' ? prefix_ : letter == '$' ? row_type_ : std::string_view(&letter, 1);
    }
  }

  /// C has no empty array, so every one ends with a `spare` item.
  void add_array(std::string_view declaration, const Names& items, std::string_view spare = "0") {
    constexpr size_t width = 100;
    add_code(fmt::format("\n{}[] = {{", declaration));
    size_t column = width;
    for (const std::string& item : items) {
      column += item.size() + 2;
      if (column > width) {
        text_ += "\n ";
        column = item.size() + 3;
      }
      text_.append(" ").append(item).append(",");
    }
    text_ += fmt::format("\n  {}}};\n", spare);
  }

  std::string finish() && { return std::move(text_); }

 private:
  std::string_view prefix_;
  std::string_view row_type_;
  std::string text_;
};

}  // namespace boostbin
