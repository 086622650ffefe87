#include "text/cells.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include "text/limits.hpp"
#include "text/spelling.hpp"

namespace boostbin {

void fail_cell(std::string_view cell, std::string_view column, std::string_view cause,
               std::string remedy) {
  const char* const place = cell.data();
  throw TextError(place, fmt::format("column {}: {}", shown(column), cause), std::move(remedy));
}

std::string shown(std::string_view text) {
  size_t size = 60;
  if (text.size() <= size) return fmt::format("'{}'", text);
  while (size > 0 && (text[size] & 0xc0) == 0x80) --size;  // Not within a character.
  return fmt::format("'{}...'", text.substr(0, size));
}

std::string_view unquote(std::string_view cell, std::string& scratch) {
  cell = without_blanks(cell);
  if (cell.size() < 2 || cell.front() != '"' || cell.back() != '"') return cell;
  const std::string_view inside = cell.substr(1, cell.size() - 2);
  if (inside.find('"') == std::string_view::npos) return inside;
  scratch.clear();
  for (size_t index = 0; index < inside.size(); ++index) {
    if (inside[index] == '"') {
      // A lone quote inside means that the outer ones are part of the text.
      if (!inside.substr(index + 1).starts_with('"')) return cell;
      ++index;
    }
    scratch += inside[index];
  }
  return scratch;
}

std::string_view tidy_cell(std::string_view cell, std::string& scratch) {
  const std::string_view text = without_blanks(unquote(cell, scratch));
  if (text.find('\r') == std::string_view::npos) return text;
  std::string tidied;
  for (size_t index = 0; index < text.size(); ++index) {
    if (text.substr(index).starts_with("\r\n")) continue;
    tidied += text[index] == '\r' ? '\n' : text[index];
  }
  scratch = std::move(tidied);
  return scratch;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    utf8proc_int32_t point = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         std::ssize(text), &point);
    if (length <= 0 || point == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

void check_text(std::string_view cell, std::string_view column) {
  if (cell.size() > max_field_bytes) {
    fail_cell(cell, column,
              fmt::format("the field is longer than the limit of {} MiB", max_field_bytes >> 20),
              "check for a stray quote, or leave the column out with --ignore");
  }
  if (cell.find('\0') != std::string_view::npos) {
    fail_cell(cell, column, "the field holds a NUL byte", "remove it, as with tr -d '\\0'");
  }
  if (!is_utf8(cell)) {
    fail_cell(cell, column, fmt::format("{} is not UTF-8 text", shown(cell)),
              "name the file's encoding with --encoding, such as windows-1252");
  }
}

}  // namespace boostbin
