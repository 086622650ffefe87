#pragma once

// What `predict` and `explain` share in writing CSV. Each cell is written with a comma after it,
// and the last comma becomes the line's end.

#include <array>
#include <charconv>
#include <set>
#include <string>
#include <string_view>

#include "print/csv_output.hpp"

namespace boostbin {

/// The shortest text that reads back as `number`.
void append_number(std::string& line, auto number) {
  std::array<char, 32> digits;
  char* const end = std::to_chars(digits.data(), digits.data() + digits.size() - 1, number).ptr;
  *end = ',';
  line.append(digits.data(), end + 1);
}

inline void append_text(std::string& line, std::string_view text, bool for_spreadsheet) {
  append_csv_cell(line, text, for_spreadsheet);
  line += ',';
}

/// `name`, lengthened until it is not yet `taken`. A reader that goes by name would silently take
/// one of two equal names.
inline std::string claim_name(std::string name, std::set<std::string>& taken) {
  while (!taken.insert(name).second) name += '_';
  return name;
}

}  // namespace boostbin
