#include "text/numbers.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "text/names.hpp"

namespace boostbin {
namespace {

std::optional<double> parse_ungrouped(std::string_view text, char decimal) {
  if (text.starts_with('-')) return std::nullopt;
  double value = 0;
  const char* const begin = text.data();
  const char* const end = begin + text.size();
  const auto [stop, status] = fast_float::from_chars_advanced(
      begin, end, value, fast_float::parse_options(fast_float::chars_format::general, decimal));
  if (status == std::errc::invalid_argument || stop != end || std::isnan(value))
    return std::nullopt;
  return value;
}

size_t leading_digits(std::string_view text) {
  size_t count = 0;
  while (count < text.size() && is_digit(text[count])) ++count;
  return count;
}

/// A number whose whole part is in groups of three digits, or in lakhs, as `30,23,456`.
std::optional<double> parse_grouped(std::string_view text, const NumberStyle& style) {
  constexpr size_t group = 3;
  const size_t lead = leading_digits(text);
  if (lead == 0 || lead > group || text.front() == '0') return std::nullopt;
  if (text.find_first_of("eE") != std::string_view::npos) return std::nullopt;
  const std::array<std::string_view, 6> marks{
      std::string_view(&style.thousands, 1), " ", "'", "\u00a0", "\u202f", "\u2019"};
  for (const std::string_view mark : marks) {
    std::string_view rest = text.substr(lead);
    if (mark.front() == 0 || !rest.starts_with(mark)) continue;
    std::string digits(text.substr(0, lead));
    if (mark == "," && lead < group) {
      for (; rest.size() > group && rest[group] == ',' && leading_digits(rest.substr(1)) == 2;
           rest.remove_prefix(group)) {
        digits += rest.substr(1, 2);
      }
      const bool is_in_lakhs = digits.size() > lead;
      if (is_in_lakhs && std::ranges::count(rest, ',') > 1) return std::nullopt;
    }
    for (; rest.starts_with(mark); rest.remove_prefix(group)) {
      rest.remove_prefix(mark.size());
      if (leading_digits(rest) != group) return std::nullopt;
      digits += rest.substr(0, group);
    }
    return parse_ungrouped(digits += rest, style.decimal);
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> parse_number(std::string_view text, const NumberStyle& style) {
  constexpr std::string_view true_minus = "\u2212";
  const bool negative = text.starts_with('-') || text.starts_with(true_minus);
  if (negative || text.starts_with('+')) {
    text.remove_prefix(text.starts_with(true_minus) ? true_minus.size() : 1);
  }
  if (style.doubts_point && text.find('.') != std::string_view::npos &&
      parse_grouped(text, {.decimal = ',', .thousands = '.'})) {
    return std::nullopt;
  }
  std::optional<double> size = parse_ungrouped(text, style.decimal);
  if (!size) size = parse_grouped(text, style);
  return size && negative ? -*size : size;
}

NumberClue number_clue(std::string_view text) {
  const bool has_comma = text.find(',') != std::string_view::npos;
  const bool with_point = parse_number(text, {.decimal = '.', .thousands = ','}).has_value();
  const bool with_comma = parse_number(text, {.decimal = ',', .thousands = '.'}).has_value();
  const bool has_point = text.find('.') != std::string_view::npos;
  if (with_point && with_comma) {
    if (has_comma) return NumberClue::unclear_comma;
    return has_point ? NumberClue::unclear_point : NumberClue::none;
  }
  if (with_point) return NumberClue::decimal_point;
  if (!with_comma) return NumberClue::not_a_number;
  if (!has_comma) return NumberClue::several_points;
  return has_point ? NumberClue::grouped_decimal_comma : NumberClue::decimal_comma;
}

std::optional<double> truth_number(std::string_view text) {
  const auto is = [&](std::string_view word) {
    return std::ranges::equal(text, word, {}, lower_ascii);
  };
  if (is("true")) return 1;
  return is("false") ? std::optional(0.0) : std::nullopt;
}

std::string_view without_zero_fraction(std::string_view text) {
  const size_t sign = text.starts_with('-') ? 1 : 0;
  const size_t end = sign + leading_digits(text.substr(sign));
  // Three zeros may be a thousand.
  constexpr std::array<std::string_view, 4> fractions{".0", ",0", ".00", ",00"};
  const bool is_whole = end != sign && std::ranges::count(fractions, text.substr(end)) != 0;
  return is_whole ? text.substr(0, end) : text;
}

}  // namespace boostbin
