#include "print/csv_output.hpp"

namespace boostbin {
namespace {

bool looks_like_formula(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  const size_t first = text.find_first_not_of(" \n");
  if (first == std::string_view::npos) return false;
  if (text[first] == '=' || text[first] == '@') return true;
  // A signed number is harmless, and an apostrophe would turn it into text.
  return (text[first] == '+' || text[first] == '-') &&
         text.find_first_not_of("0123456789.eE+-", first) != std::string_view::npos;
}

}  // namespace

void append_csv_cell(std::string& output, std::string_view text, bool for_spreadsheet) {
  const bool quoted = text.find_first_of(",\"\r\n") != std::string_view::npos ||
                      text.starts_with(' ') || text.ends_with(' ');
  if (quoted) output += '"';
  if (for_spreadsheet && looks_like_formula(text)) output += '\'';
  for (const char letter : text) {
    if (letter == '"') output += '"';
    output += letter;
  }
  if (quoted) output += '"';
}

}  // namespace boostbin
