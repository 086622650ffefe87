#include "read/delimited/dialect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <string_view>

#include "boostbin/error.hpp"
#include "read/delimited/aligned.hpp"
#include "read/delimited/sample.hpp"
#include "text/cells.hpp"
#include "text/names.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

/// Nothing for runs of blanks. `tab`, `\t` and `space` are easier to type than what they stand for.
std::string given_delimiter(const std::string& text) {
  if (text == "tab" || text == "\\t") return "\t";
  if (text == "space") return " ";
  if (is_spelling_of(text, "blanks", "whitespace \\s+")) return "";
  if (text.size() == 1 && text[0] != '"' && !is_line_end(text[0])) return text;
  throw UsageError(fmt::format("delimiter: {} cannot separate fields", shown(text)),
                   "give one character other than a quote, or 'tab', or 'blanks' for runs of them");
}

std::optional<char> given_quote(const std::string& text, std::string_view delimiters) {
  if (text.empty() || plain_word(text) == "none") return std::nullopt;
  if (text.size() == 1 && std::ispunct(static_cast<unsigned char>(text[0])) != 0 && text != "\\" &&
      text != delimiters)
    return text[0];
  throw UsageError(fmt::format("quote: {} cannot quote fields", shown(text)),
                   "give one punctuation mark other than the delimiter or a backslash, or 'none'");
}

/// R puts a backslash before a quote within quotes, which elsewhere is an ordinary character.
Heading find_with_escapes(const HeadingQuery& query, Syntax syntax, std::string_view delimiters) {
  const auto may_be_from_r = [](const Heading& heading) {
    return heading.has_row_names || heading.syntax.is_aligned;
  };
  Heading plain = find_heading(query, syntax, delimiters);
  if (!syntax.quote) return plain;
  if (query.text.find(std::string{'\\', *syntax.quote}) == std::string_view::npos) {
    plain.syntax.has_escapes = may_be_from_r(plain);
    return plain;
  }
  syntax.has_escapes = true;
  Heading escaped = find_heading(query, syntax, delimiters);
  const bool is_better = escaped.fitting + (may_be_from_r(escaped) ? 1 : 0) > plain.fitting;
  return is_better && escaped.names_found >= plain.names_found ? escaped : plain;
}

/// By words, by single blanks with empty fields between them, or by fixed widths.
Heading find_between_blanks(const HeadingQuery& query, Syntax syntax) {
  const Syntax single = syntax;
  syntax.is_aligned = true;
  Heading words = find_with_escapes(query, syntax, " ");
  if (words.width == 0) return words;
  if (words.misfits != 0) {
    Heading strict = find_with_escapes(query, single, " ");
    if (strict.misfits == 0 && strict.names_found >= words.names_found &&
        strict.width <= words.width + 1)
      return strict;
  }
  syntax = words.syntax;
  const size_t top =
      words.titles == 0 ? 0 : take_sample(query.text, syntax, 1, words.titles).back().end;
  syntax.gutters = find_gutters(masked_text(query.text.substr(top), syntax), heading_records);
  if (syntax.gutters.stretches.empty()) {
    words.confirmed &= words.misfits == 0;
    return words;
  }
  Heading fixed = find_heading(query, syntax, " ");
  Heading& better = fixed.names_found >= words.names_found && fixed.titles == words.titles &&
                            fixed.misfits <= words.misfits
                        ? fixed
                        : words;
  better.confirmed = false;
  return better;
}

/// Whether a text that no delimiter cuts is a table between blanks, and not one column of phrases.
bool is_more_than_one_column(const HeadingQuery& query, const Heading& whole,
                             const Heading& blanks) {
  if (whole.names_found != 0) {
    const Sample top = take_sample(query.text, blanks.syntax, 1, blanks.titles + 1);
    return blanks.misfits == 0 &&
           (top.back().cells.front().empty() || (blanks.has_row_names && top.back().starts_quoted));
  }
  const auto is_past_first = [](const std::string& name) {
    return numbered_name(name, 'c').value_or(0) > 1;
  };
  if (std::ranges::any_of(query.expected.names, is_past_first)) return true;
  constexpr size_t telling_rows = 5;
  return blanks.misfits == 0 && blanks.figures > whole.figures &&
         (blanks.figures > 0.5 || (blanks.width > 2 && blanks.fitting >= telling_rows));
}

/// Whether a cell of the top record holds a run of blanks.
bool has_padding_in_cells(const HeadingQuery& query, const Heading& heading) {
  const Sample top = take_sample(query.text, heading.syntax, 1, heading.titles + 1);
  return std::ranges::any_of(top.back().cells,
                             [](const std::string& cell) { return cell.find("  ") != cell.npos; });
}

bool blanks_explain_more(const HeadingQuery& query, const Heading& delimited,
                         const Heading& blanks) {
  if (blanks.width < 2 || blanks.misfits > blanks.fitting ||
      blanks.names_found < delimited.names_found)
    return false;
  const bool finds_more = blanks.names_found > delimited.names_found;
  if (delimited.width == 1) return finds_more || is_more_than_one_column(query, delimited, blanks);

  const bool is_blank = delimited.syntax.delimiter == '\t' || delimited.syntax.delimiter == ' ';
  // A header that a comma cuts to the width of every row is no accident.
  if (finds_more)
    return is_blank ? blanks.misfits <= delimited.misfits
                    : !delimited.has_header || delimited.misfits != 0;
  if (blanks.misfits != 0) return false;
  const bool has_more_figures = blanks.figures > delimited.figures;
  if (delimited.misfits != 0) return is_blank || has_more_figures;
  return delimited.syntax.delimiter == '\t' && blanks.width > delimited.width && has_more_figures &&
         has_padding_in_cells(query, delimited);
}

}  // namespace

DialectChoices dialect_choices(const DialectParameters& keys, std::optional<char> stated) {
  DialectChoices choices{.syntax = {.comment = *keys.comment}};
  if (keys.delimiter.given() || stated) {
    choices.delimiters =
        keys.delimiter.given() ? given_delimiter(*keys.delimiter) : std::string{*stated};
    choices.may_be_aligned = choices.delimiters.empty() || choices.delimiters == " ";
  }
  choices.syntax.quote = given_quote(*keys.quote, choices.delimiters);
  std::erase(choices.delimiters, choices.syntax.quote);
  return choices;
}

Heading choose_dialect(const HeadingQuery& query, const DialectChoices& choices) {
  if (choices.delimiters.empty()) return find_between_blanks(query, choices.syntax);
  Heading delimited = find_with_escapes(query, choices.syntax, choices.delimiters);
  const bool is_beyond_doubt = delimited.width > 1 && delimited.misfits == 0 &&
                               delimited.names_found != 0 && delimited.syntax.delimiter != '\t';
  if (!choices.may_be_aligned || delimited.width == 0 || is_beyond_doubt) return delimited;
  Heading blanks = find_between_blanks(query, choices.syntax);
  return blanks_explain_more(query, delimited, blanks) ? blanks : delimited;
}

}  // namespace boostbin
