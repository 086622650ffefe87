#include "read/delimited/header_words.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "read/delimited/sample.hpp"
#include "text/names.hpp"

namespace boostbin {

HeaderWords::HeaderWords(std::span<const std::string> cells) {
  // A true row may well equal a header of one name, or of figures.
  const auto is_word = [](const std::string& cell) { return !cell.empty() && !is_figure(cell); };
  if (cells.size() < 2 || std::ranges::none_of(cells, is_word)) return;
  for (const std::string& name : cells) {
    if (name.empty()) continue;
    folded_.add(folded_name(name));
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

}  // namespace boostbin
