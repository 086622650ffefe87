#pragma once

// Numbers as reports write them: `12 km`, `-$1,200.00`, `(3.50)`, `12%`, `<15`.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "text/numbers.hpp"

namespace boostbin {

struct Amount {
  /// The number without its sign, in the file's style.
  std::string_view digits;
  /// Any currency, and then what follows the number, in the singular.
  std::string unit;
  /// Whether the unit may as well be part of a code, as in `12B` and `3rd`.
  bool may_be_code = false;
  bool is_negative = false;
  /// -1 for `<15`, and 1 for `>15` and `15+`.
  int8_t bound = 0;

  /// A bound lies a millionth beyond its number, so that a split can part the two.
  [[nodiscard]] std::optional<double> value(const NumberStyle& style) const;
  [[nodiscard]] NumberClue clue() const;
  /// Whether its currency is at home where commas mark thousands.
  [[nodiscard]] bool groups_by_comma() const;
};

/// The parts of `text`, if it has the shape of an amount. A plain number has it too.
std::optional<Amount> split_amount(std::string_view text);

/// Whether `unit` starts with a capital and is not a well-known one, as `Main St`.
bool may_be_name(std::string_view unit);

bool is_currency(std::string_view unit);

/// Whether `text` is a number in any style, with or without a unit.
bool looks_like_amount(std::string_view text);

}  // namespace boostbin
