#pragma once

// Words, numbers and lists as people type them.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "boostbin/parameters.hpp"

namespace boostbin {

std::string_view without_blanks(std::string_view text);

/// What is between a pair of straight or curly quotes that encloses `text`, if there is one.
std::optional<std::string_view> inside_quotes(std::string_view text);

/// `word` in lower case without blanks, hyphens or underscores, so `Max-Depth` is `max_depth`.
std::string plain_word(std::string_view word);

/// `name`, and then each of the blank-separated `aliases`.
std::vector<std::string_view> spellings_of(std::string_view name, std::string_view aliases);

bool is_spelling_of(std::string_view word, std::string_view name, std::string_view aliases);

/// The place of the candidate that `word` is most likely a slip for, if any is close.
std::optional<size_t> nearest_word(std::string_view word,
                                   std::span<const std::string_view> candidates);

/// The first of `items`, each with a `name` and `aliases`, that `word` spells. Null if none.
template <typename Items>
const Items::value_type* find_spelling(std::string_view word, const Items& items) {
  for (const auto& item : items) {
    if (is_spelling_of(word, item.name, item.aliases)) return &item;
  }
  return nullptr;
}

/// The name of the one of those that `word` is most likely a slip for. Empty if none is close.
std::string_view nearest_name(std::string_view word, const auto& items) {
  std::vector<std::string_view> spellings;
  std::vector<std::string_view> names;
  for (const auto& item : items) {
    for (const auto other : spellings_of(item.name, item.aliases)) spellings.push_back(other);
    names.resize(spellings.size(), item.name);
  }
  const auto nearest = nearest_word(word, spellings);
  return nearest ? names[*nearest] : "";
}

std::optional<bool> parse_truth(std::string_view text);

/// A finite number. A decimal comma is taken unless it could mark thousands, as in `1,000`.
std::optional<double> parse_real(std::string_view text);

/// A whole number, also when spelt `1e3` or `100.0`.
std::optional<int64_t> parse_whole(std::string_view text);

/// Splits at each `separator` outside quotes and brackets, and trims the pieces.
std::vector<std::string_view> split_outside_quotes(std::string_view text, char separator);

/// The items of `a, "b, c"`, or of the same in square brackets or braces.
Names split_list(std::string_view text);

/// Both halves of `name:value` or `name = value`.
std::optional<std::pair<std::string, std::string>> split_pair(std::string_view text);

/// `items`, with `separator` between each two.
std::string joined(const auto& items, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const auto& item : items) {
    text.append(before).append(item);
    before = separator;
  }
  return text;
}

}  // namespace boostbin
