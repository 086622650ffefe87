#include "read/delimited/syntax.hpp"

#include <algorithm>

#include "text/spelling.hpp"

namespace boostbin {
namespace {

constexpr size_t nowhere = std::string_view::npos;

size_t find_line_end(std::string_view text, size_t from) {
  return std::find_if(text.begin() + from, text.end(), is_line_end) - text.begin();
}

/// The character before `position`, ignoring blanks. The text starts as if after a line end.
char letter_before(std::string_view text, size_t position, char delimiter) {
  while (position > 0) {
    const char letter = text[--position];
    if (letter == delimiter || (letter != ' ' && letter != '\t')) return letter;
  }
  return '\n';
}

Literal quoted_field(std::string_view text, size_t opening) {
  for (size_t from = opening + 1;;) {
    const size_t quote = text.find('"', from);
    if (quote == nowhere) return {opening, text.size(), Literal::Kind::unclosed};
    if (!text.substr(quote + 1).starts_with('"')) return {opening, quote + 1};
    from = quote + 2;
  }
}

}  // namespace

std::vector<Literal> find_literals(std::string_view text, const Syntax& syntax) {
  const bool is_csv = syntax.format == FileFormat::csv;
  std::vector<Literal> literals;
  // LibSVM has no quotes, but its `#` starts a comment anywhere.
  const char opener = is_csv ? '"' : '#';
  size_t next_opener = text.find(opener);
  size_t next_comment = syntax.comment.empty() ? nowhere : text.find(syntax.comment);
  for (size_t at = 0; (at = std::min(next_opener, next_comment)) != nowhere;) {
    const char before = letter_before(text, at, syntax.delimiter);
    size_t resume = at + 1;
    if ((at == next_comment && is_line_end(before)) || (at == next_opener && !is_csv)) {
      resume =
          literals.emplace_back(Literal{at, find_line_end(text, at), Literal::Kind::comment}).end;
    } else if (at == next_opener && (before == syntax.delimiter || is_line_end(before))) {
      resume = literals.emplace_back(quoted_field(text, at)).end;
    }
    if (next_opener < resume) next_opener = text.find(opener, resume);
    if (next_comment < resume) next_comment = text.find(syntax.comment, resume);
  }
  return literals;
}

bool is_misquoted(std::string_view text, const Literal& literal, char delimiter) {
  if (literal.kind == Literal::Kind::unclosed) return true;
  const auto ends_cell = [&](char letter) { return letter == delimiter || is_line_end(letter); };
  const std::string_view after = text.substr(literal.end);
  return !without_blanks({after.begin(), std::ranges::find_if(after, ends_cell)}).empty() &&
         std::ranges::any_of(literal.in(text), ends_cell);
}

size_t whole_records(std::string_view text, const Syntax& syntax) {
  std::vector<Literal> literals;
  if (syntax.format == FileFormat::csv) literals = find_literals(text, syntax);
  for (size_t end = text.size();; literals.pop_back()) {
    const size_t floor = literals.empty() ? 0 : literals.back().end;
    for (; end > floor; --end) {
      if (is_line_end(text[end - 1])) return end;
    }
    if (literals.empty()) return 0;
    end = literals.back().begin;
  }
}

size_t first_line(std::string_view text) {
  const size_t end = find_line_end(text, 0);
  if (end == text.size()) return 0;
  return end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
}

size_t count_lines(std::string_view text) {
  size_t lines = 0;
  for (size_t at = 0; (at = text.find('\n', at)) != nowhere; ++at) ++lines;
  for (size_t at = 0; (at = text.find('\r', at)) != nowhere;) {
    if (!text.substr(++at).starts_with('\n')) ++lines;
  }
  return lines;
}

}  // namespace boostbin
