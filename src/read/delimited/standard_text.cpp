#include "read/delimited/standard_text.hpp"

#include <algorithm>
#include <vector>

#include "read/delimited/aligned.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

void split_at_delimiter(std::string_view line, char delimiter,
                        std::vector<std::string_view>& fields) {
  fields.clear();
  for (size_t end = 0; (end = line.find(delimiter)) != line.npos; line.remove_prefix(end + 1)) {
    fields.push_back(line.substr(0, end));
  }
  fields.push_back(line);
}

void append_bare(std::string_view field, const Syntax& syntax, std::string& output) {
  const auto is_special = [&](char letter) { return letter == '"' || letter == syntax.delimiter; };
  if (std::ranges::none_of(field, is_special)) {
    output += field;
    return;
  }
  output += '"';
  for (const char letter : field) output.append(letter == '"' ? 2 : 1, letter);
  output += '"';
}

void append_inside(std::string_view inside, const Syntax& syntax, std::string& output) {
  for (size_t at = 0; at < inside.size(); ++at) {
    const bool may_escape =
        inside[at] == syntax.quote || (syntax.has_escapes && inside[at] == '\\');
    if (may_escape && inside.substr(at + 1).starts_with(*syntax.quote)) ++at;
    output.append(inside[at] == '"' ? 2 : 1, inside[at]);
  }
}

/// An open quote has taken the rest of the text, if the field `ends_text`.
void append_field(std::string_view field, bool ends_text, const Syntax& syntax,
                  std::string& output) {
  if (field.empty() || field.front() != syntax.quote) return append_bare(field, syntax, output);
  const Literal literal = quoted_field(field, 0, syntax);
  const bool is_open = literal.kind == Literal::Kind::unclosed;
  const bool has_more = literal.end != field.size();
  if (is_open ? !ends_text
              : has_more &&
                    !is_misquoted(field, literal, syntax.is_aligned ? '\n' : syntax.delimiter)) {
    return append_bare(field, syntax, output);
  }
  output += '"';
  append_inside(field.substr(1, literal.end - (is_open ? 1 : 2)), syntax, output);
  if (!is_open) output += has_more ? "\"..." : "\"";
}

}  // namespace

bool is_standard(std::string_view text, const Syntax& syntax) {
  if (syntax.format != FileFormat::csv) return true;
  if (syntax.is_aligned) return false;
  if (syntax.quote == '"') return !syntax.has_escapes || text.find("\\\"") == text.npos;
  return text.find('"') == text.npos && text.find(syntax.quote.value_or('"')) == text.npos;
}

std::string standard_text(std::string_view text, const Syntax& syntax) {
  const std::string masked = masked_text(text, syntax);
  std::string output;
  std::vector<std::string_view> fields;
  for (std::string_view rest = masked; !rest.empty();) {
    const std::string_view line = take_line(rest);
    const bool is_ended = line.end() != rest.begin();
    if (syntax.is_aligned) {
      split_aligned(line, syntax.gutters, fields);
    } else {
      split_at_delimiter(line, syntax.delimiter, fields);
    }
    for (size_t index = 0; index < fields.size(); ++index) {
      if (index != 0) output += syntax.delimiter;
      const std::string_view field = without_blanks(fields[index]);
      append_field(text.substr(field.data() - masked.data(), field.size()),
                   !is_ended && index + 1 == fields.size(), syntax, output);
    }
    if (is_ended) output += '\n';
  }
  return output;
}

}  // namespace boostbin
