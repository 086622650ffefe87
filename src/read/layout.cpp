#include "read/layout.hpp"

#include <fmt/core.h>

#include <utility>

#include "runtime/log.hpp"
#include "text/cells.hpp"
#include "text/dictionary.hpp"

namespace boostbin {

void Layout::name_columns(Names written, const std::string& file) {
  names = std::move(written);
  Dictionary taken;
  std::vector<uint32_t> first_columns;
  for (uint32_t column = 0; column < names.size(); ++column) {
    unnamed.push_back(names[column].empty());
    if (unnamed.back()) continue;
    const uint32_t code = taken.add(names[column]);
    if (code == first_columns.size()) {
      first_columns.push_back(column);
    } else {
      repeats[first_columns[code]].push_back(column);
    }
  }
  // As in pandas, a suffix that would make another column's name is passed over.
  const auto free_name = [&](const std::string& stem, size_t& suffix) {
    std::string name = stem;
    while (taken.find(name) != Dictionary::absent) name = fmt::format("{}.{}", stem, ++suffix);
    taken.add(name);
    return name;
  };
  for (const auto& [first, later] : repeats) {
    size_t suffix = 0;
    for (const uint32_t column : later) names[column] = free_name(names[first], suffix);
  }
  for (size_t column = 0; column < names.size(); ++column) {
    size_t suffix = 0;
    if (unnamed[column]) names[column] = free_name(fmt::format("c{}", column + 1), suffix);
  }
  if (repeats.empty()) return;
  const auto& [first, later] = *repeats.begin();
  log::info("{}: columns of one name are told apart by position, as {} and {}", file,
            shown(names[first]), shown(names[later.front()]));
}

}  // namespace boostbin
