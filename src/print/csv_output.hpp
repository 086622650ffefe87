#pragma once

// Each cell is written with a comma after it, and the last comma becomes the line's end.

#include <array>
#include <charconv>
#include <span>
#include <string>
#include <string_view>

#include "boostbin/parameters.hpp"

namespace boostbin {

/// The text of the input columns that are copied in front of the results.
using KeptCells = std::span<const std::string_view>;

/// The shortest text that reads back as `number`.
void append_number(std::string& line, auto number) {
  std::array<char, 32> digits;
  char* const end = std::to_chars(digits.data(), digits.data() + digits.size() - 1, number).ptr;
  *end = ',';
  line.append(digits.data(), end + 1);
}

/// Quoted if need be. `for_spreadsheet` puts an apostrophe before what would run as a formula.
void append_text(std::string& line, std::string_view text, bool for_spreadsheet);

/// Throws `UsageError` for a name such as `x.parquet`, which would mislead the next program.
void check_csv_path(const std::string& path);

/// `name`, lengthened until it is not `taken`. A reader that goes by name would silently take one
/// of two equal names.
std::string unused_name(std::string name, const Names& taken);

/// The `results` keep their names, and the `kept` columns give way.
std::string header_line(const Names& kept, Names results, bool for_spreadsheet);

}  // namespace boostbin
