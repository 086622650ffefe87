#include "exchange/lightgbm_sections.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "boostbin/error.hpp"
#include "exchange/limits.hpp"
#include "text/cells.hpp"
#include "text/numbers.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

/// Removes from `text`, and returns, all up to the first of `ends`.
std::string_view take_until(std::string_view& text, std::string_view ends) {
  const std::string_view piece = text.substr(0, text.find_first_of(ends));
  text.remove_prefix(std::min(text.size(), piece.size() + 1));
  return piece;
}

}  // namespace

std::string_view LightgbmSection::text(std::string_view key) const {
  if (!has(key)) throw DataError(fmt::format("there is no {}", key));
  return values_.at(key);
}

std::vector<std::string_view> LightgbmSection::words(std::string_view key, size_t count) const {
  std::vector<std::string_view> found = pieces_of(text(key), ' ');
  if (found.size() != count) {
    throw DataError(fmt::format("{} has {} values, not {}", key, found.size(), count));
  }
  return found;
}

std::vector<double> LightgbmSection::numbers(std::string_view key, size_t count) const {
  std::vector<double> found;
  for (const std::string_view word : words(key, count)) {
    const std::optional<double> number = parse_number(word);
    if (!number) throw DataError(fmt::format("{} holds {}, not a number", key, shown(word)));
    found.push_back(*number);
  }
  return found;
}

std::vector<int64_t> LightgbmSection::wholes(std::string_view key, size_t count, int64_t least,
                                             int64_t most) const {
  std::vector<int64_t> found;
  for (const double number : numbers(key, count)) {
    found.push_back(checked_whole(key, number, least, most));
  }
  return found;
}

LightgbmSections lightgbm_sections(std::string_view text) {
  LightgbmSections sections;
  while (true) {
    if (text.empty()) {
      throw DataError("the file ends before 'end of trees'", "it may be cut short; save it again");
    }
    std::string_view line = take_until(text, "\r\n");
    if (line == "end of trees") break;
    // In the first files of v2, the trees have no end of their own.
    if (line == "feature importances:") {
      if (sections.header.has("version")) break;
      throw DataError(
          "the file is from before LightGBM's format v2, and its splits have other rules",
          "train the model again, in LightGBM or here");
    }
    const std::string_view key = take_until(line, "=");
    if (key == "Tree") sections.trees.emplace_back();
    (sections.trees.empty() ? sections.header : sections.trees.back()).add(key, line);
  }
  while (!text.empty()) {
    std::string_view line = take_until(text, "\r\n");
    if (line.starts_with('[') && line.ends_with(']')) line = line.substr(1, line.size() - 2);
    const std::string_view key = take_until(line, ":");
    sections.trailer.add(key, without_blanks(line));
  }
  return sections;
}

std::vector<std::string_view> pieces_of(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::string_view piece = take_until(text, {&separator, 1});
    if (!piece.empty()) pieces.push_back(piece);
  }
  return pieces;
}

}  // namespace boostbin
