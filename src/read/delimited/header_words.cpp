#include "read/delimited/header_words.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "read/delimited/sample.hpp"
#include "text/names.hpp"

namespace boostbin {

HeaderWords::HeaderWords(std::span<const std::string> cells) {
  // A true row may well equal a header of one name, or of small numbers.
  const auto is_telling = [](const std::string& cell) {
    return cell.size() > 2 || (!cell.empty() && !is_figure(cell));
  };
  if (cells.size() < 2 || std::ranges::none_of(cells, is_telling)) return;
  for (const std::string& name : cells) {
    codes_.push_back(name.empty() ? Dictionary::absent : folded_.add(folded_name(name)));
    if (name.empty()) continue;
    const auto letter = static_cast<uint8_t>(name.front());
    lengths_[std::tolower(letter)] |= length_bit(name);
    lengths_[std::toupper(letter)] |= length_bit(name);
  }
}

bool HeaderWords::holds(std::string_view text) const {
  return !text.empty() && may_hold(text) && folded_.find(folded_name(text)) != Dictionary::absent;
}

bool HeaderWords::are_all_in(std::span<const std::string> cells) const {
  std::set<uint32_t> found;
  for (const std::string& cell : cells) {
    if (cell.empty()) continue;
    if (!holds(cell)) return false;
    found.insert(folded_.find(folded_name(cell)));
  }
  return !found.empty() && found.size() == folded_.size();
}

bool HeaderWords::are_in_order(std::span<const std::string> cells) const {
  const auto is_in_place = [&](const std::string& cell, uint32_t code) {
    return cell.empty() || folded_.find(folded_name(cell)) == code;
  };
  return std::ranges::mismatch(cells, codes_, is_in_place).in1 == cells.end();
}

}  // namespace boostbin
