#include "read/cells/classes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "text/numbers.hpp"

namespace boostbin {

std::string class_name(std::string_view text, double number) {
  std::string name(text);
  if (std::isnan(number) || number_clue(text) == NumberClue::not_a_number) return name;
  std::ranges::replace(name, ',', '.');
  const bool has_signed_exponent = name.find_first_of("+-", 1) != std::string::npos;
  const bool is_plain = parse_number(name) == number && !has_signed_exponent;
  return is_plain ? name : fmt::format("{}", number);
}

std::string class_code(std::string_view name) {
  const std::optional<double> number = parse_number(name);
  if (!number) return std::string(name);
  if (name.starts_with('+') || (name.starts_with('-') && *number == 0)) name.remove_prefix(1);
  const size_t point = name.find('.');
  if (point != std::string_view::npos &&
      name.find_first_not_of('0', point + 1) == std::string_view::npos) {
    name = name.substr(0, point);
  }
  return std::string(name);
}

ClassIndex::ClassIndex(const Names& classes) : classes_(classes), by_name_(classes) {
  for (size_t index = 0; index < classes.size(); ++index) {
    by_code_.emplace(class_code(classes[index]), index);
    if (const auto number = parse_number(classes[index])) by_number_.emplace(*number, index);
  }
}

std::optional<size_t> ClassIndex::find(std::string_view text, double number) const {
  if (const uint32_t index = by_name_.find_exact(text); index != Dictionary::absent) return index;
  if (!std::isnan(number)) {
    if (by_number_.count(number) == 1) return by_number_.find(number)->second;
    const auto found = by_code_.find(class_code(class_name(text, number)));
    if (found != by_code_.end()) return found->second;
  }
  if (const auto index = by_name_.find_category(text)) return index;
  return text.ends_with('.') ? by_name_.find(text.substr(0, text.size() - 1))
                             : by_name_.find(std::string(text) + '.');
}

}  // namespace boostbin
