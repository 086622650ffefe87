#include "text/spelling.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

namespace boostbin {
namespace {

/// Insertions, deletions, changes and swaps of neighbours.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above = row;
  std::vector<size_t> two_above = row;
  for (size_t i = 1; i <= from.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= to.size(); ++j) {
      const size_t change = from[i - 1] == to[j - 1] ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + change});
      const bool swapped = i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1];
      if (swapped) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

template <typename T>
std::optional<T> parse_exactly(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T value{};
  const auto [stop, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_whole = status == std::errc{} && stop == text.data() + text.size();
  return is_whole ? std::optional(value) : std::nullopt;
}

/// Whether the mark in `text` could stand between thousands.
bool may_mark_thousands(std::string_view text, size_t mark) {
  return mark >= 1 && mark <= 3 && text.size() == mark + 4 && text.front() != '0' &&
         text.find_first_not_of("0123456789", mark + 1) == std::string_view::npos;
}

std::string unquoted(std::string_view text) {
  return std::string(inside_quotes(text).value_or(text));
}

}  // namespace

std::string_view without_blanks(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00a0";
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    if (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
    if (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
    if (text.starts_with(no_break_space)) text.remove_prefix(no_break_space.size());
    if (text.ends_with(no_break_space)) text.remove_suffix(no_break_space.size());
  }
  return text;
}

std::optional<std::string_view> inside_quotes(std::string_view text) {
  using Quotes = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Quotes, 5> pairs{
      {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"„", "“"}}};
  for (const auto& [open, close] : pairs) {
    if (!text.starts_with(open)) continue;
    const std::string_view rest = text.substr(open.size());
    const size_t end = rest.find(close);
    if (end != std::string_view::npos && end + close.size() == rest.size()) {
      return rest.substr(0, end);
    }
  }
  return std::nullopt;
}

std::string plain_word(std::string_view word) {
  std::string plain;
  for (const char letter : word) {
    if (letter == ' ' || letter == '\t' || letter == '-' || letter == '_') continue;
    plain += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return plain;
}

std::vector<std::string_view> spellings_of(std::string_view name, std::string_view aliases) {
  std::vector<std::string_view> spellings;
  if (!aliases.empty()) spellings = split_outside_quotes(aliases, ' ');
  spellings.insert(spellings.begin(), name);
  return spellings;
}

bool is_spelling_of(std::string_view word, std::string_view name, std::string_view aliases) {
  const std::string plain = plain_word(word);
  return !plain.empty() &&
         std::ranges::any_of(spellings_of(name, aliases), [&](std::string_view spelling) {
           return plain_word(spelling) == plain;
         });
}

std::optional<size_t> nearest_word(std::string_view word,
                                   std::span<const std::string_view> candidates) {
  constexpr size_t longest_compared = 64;
  const std::string plain = plain_word(word.substr(0, longest_compared));
  std::optional<size_t> nearest;
  size_t least = std::string::npos;
  for (size_t place = 0; place < candidates.size(); ++place) {
    const std::string candidate = plain_word(candidates[place]);
    const size_t distance = edit_distance(plain, candidate);
    const bool part = plain.size() >= 3 && candidate.find(plain) != std::string::npos;
    const bool close = part || distance * 5 <= std::max(plain.size(), candidate.size()) * 2;
    if (close && distance < least) {
      least = distance;
      nearest = place;
    }
  }
  return nearest;
}

std::optional<bool> parse_truth(std::string_view text) {
  text = without_blanks(text);
  if (text.starts_with('-')) return std::nullopt;
  if (is_spelling_of(text, "true", "yes on 1")) return true;
  if (is_spelling_of(text, "false", "no off 0")) return false;
  return std::nullopt;
}

std::optional<double> parse_real(std::string_view text) {
  std::string digits(without_blanks(text));
  std::erase(digits, '_');
  if (const size_t comma = digits.find(','); comma != std::string::npos) {
    if (may_mark_thousands(digits, comma)) return std::nullopt;
    digits[comma] = '.';
  }
  const auto value = parse_exactly<double>(digits);
  // Adding zero turns -0 into 0.
  return value && std::isfinite(*value) ? std::optional(*value + 0.0) : std::nullopt;
}

std::optional<int64_t> parse_whole(std::string_view text) {
  text = without_blanks(text);
  if (const auto whole = parse_exactly<int64_t>(text)) return whole;
  const auto real = parse_real(text);
  if (!real || std::trunc(*real) != *real || std::abs(*real) > 0x1p53) return std::nullopt;
  if (may_mark_thousands(text, text.find('.'))) return std::nullopt;
  return static_cast<int64_t>(*real);
}

std::vector<std::string_view> split_outside_quotes(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  size_t start = 0;
  int depth = 0;
  bool starts_word = true;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (starts_word && (letter == '"' || letter == '\'')) {
      const size_t close = text.find(letter, at + 1);
      if (close != std::string_view::npos) at = close;
    } else if (starts_word && letter == '[' && text.ends_with(']')) {
      ++depth;
    } else if (letter == ']' && depth > 0) {
      --depth;
    } else if (letter == separator && depth == 0) {
      pieces.push_back(without_blanks(text.substr(start, at - start)));
      start = at + 1;
    }
    starts_word = std::string_view(",;[").find(letter) != std::string_view::npos ||
                  (starts_word && letter == ' ');
  }
  pieces.push_back(without_blanks(text.substr(start)));
  return pieces;
}

Names split_list(std::string_view text) {
  text = without_blanks(text);
  const bool enclosed = (text.starts_with('[') && text.ends_with(']')) ||
                        (text.starts_with('{') && text.ends_with('}'));
  std::vector<std::string_view> pieces = split_outside_quotes(text, ',');
  if (enclosed && (pieces.size() == 1 || text.starts_with('{'))) {
    pieces = split_outside_quotes(without_blanks(text.substr(1, text.size() - 2)), ',');
  }
  Names items;
  for (const std::string_view piece : pieces) items.push_back(unquoted(piece));
  return items;
}

std::optional<std::pair<std::string, std::string>> split_pair(std::string_view text) {
  const size_t mark = text.find_last_of(":=");
  if (mark == std::string_view::npos) return std::nullopt;
  return std::pair(unquoted(without_blanks(text.substr(0, mark))),
                   unquoted(without_blanks(text.substr(mark + 1))));
}

}  // namespace boostbin
