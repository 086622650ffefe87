#include "read/cells/cell_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "read/cells/plain_decimals.hpp"
#include "text/dates.hpp"
#include "text/names.hpp"
#include "text/spelling.hpp"

namespace boostbin {

std::string unclear_cause(char mark) {
  return fmt::format("may have a decimal {} or a thousands separator",
                     mark == ',' ? "comma" : "point");
}

std::string unclear_remedy(char mark) {
  return fmt::format("set --decimal '{0}' or --thousands '{0}'", mark);
}

CellReader::CellReader(const Schema& schema, const NumberStyle& style)
    : style_(style), date_format_(schema.date_format) {
  for (const std::string& word : schema.missing) {
    missing_.emplace_back(without_blanks(word));
    auto number = parse_number(missing_.back());
    if (!number) number = parse_number(missing_.back(), style);
    if (number) missing_numbers_.push_back(*number);
  }
  auto typed = std::make_shared<CellReader>(*this);
  typed->style_ = {.is_resolved = true};
  typed->date_format_.clear();
  typed_ = std::move(typed);
}

std::string_view CellReader::missing_word() const {
  return missing_.empty() || is_missing({}) ? std::string_view() : missing_.front();
}

bool CellReader::is_missing_number(double number) const {
  return std::ranges::find(missing_numbers_, number) != missing_numbers_.end();
}

bool CellReader::is_missing(std::string_view text) const {
  const auto is_word = [&](std::string_view word) {
    return std::ranges::equal(text, word, {}, lower_ascii, lower_ascii);
  };
  if (std::ranges::any_of(missing_, is_word)) return true;
  return !missing_numbers_.empty() &&
         is_missing_number(parse_number(text, style_).value_or(missing_value));
}

std::optional<double> CellReader::value(std::string_view text, ColumnType type) const {
  if (text.empty()) return missing_value;
  if (type == ColumnType::date)
    return is_missing(text) ? missing_value : parse_date(text, date_format_);
  if (const auto number = parse_number(text, style_)) {
    return is_missing_number(*number) ? missing_value : *number;
  }
  return is_missing(text) ? std::optional(missing_value) : std::nullopt;
}

CellReader::Tally CellReader::copy_numbers(const Cells& cells, std::vector<double>& values) const {
  std::ranges::transform(cells.chosen, values.begin(),
                         [&](uint32_t number) { return cells.numbers[number]; });
  for (const double number : missing_numbers_) {
    std::ranges::replace(values, cells.is_float32 ? static_cast<float>(number) : number,
                         missing_value);
  }
  const size_t missing_count =
      std::ranges::count_if(values, [](double value) { return std::isnan(value); });
  return {.missing_count = missing_count};
}

CellReader::Tally CellReader::read(const Cells& cells, ColumnType type,
                                   std::vector<double>& values) const {
  if (cells.is_typed && typed_) return typed_->read(cells, type, values);
  values.resize(cells.size());
  if (cells.numbers != nullptr) return copy_numbers(cells, values);
  Tally tally;
  if (type == ColumnType::date) {
    std::ranges::fill(values, missing_value);
  } else {
    // No bare cell holds a line end, so under a doubt only whole numbers are plain.
    const char mark = style_.doubts_point ? '\n' : style_.decimal;
    const PlainTally plain = parse_plain_decimals(cells, mark, values.data());
    if (plain.other == 0 && missing_numbers_.empty()) return {.missing_count = plain.empty};
  }
  for (const double number : missing_numbers_) std::ranges::replace(values, number, missing_value);

  std::string scratch;
  for (size_t row = 0; row < values.size(); ++row) {
    if (!std::isnan(values[row])) continue;
    const std::string_view text = cell_text(cells[row], scratch);
    const std::optional<double> found = value(text, type);
    const bool may_show_marks = !found || (style_.doubts_point && !std::isnan(*found));
    if (may_show_marks && !style_.is_resolved && type == ColumnType::number) {
      tally.clues.add(number_clue(text));
    }
    if (found) {
      values[row] = *found;
      tally.missing_count += std::isnan(*found) ? 1 : 0;
    } else if (tally.strays++ == 0) {
      tally.first_stray = cells[row];
    }
  }
  return tally;
}

std::string CellReader::stray_remedy(std::string_view text, ColumnType type) const {
  const bool is_date = type == ColumnType::date;
  if (is_date && looks_like_date(text)) {
    return "correct the cell, or " + date_format_advice(Names{std::string(text)});
  }
  if (!is_date && number_clue(text) != NumberClue::not_a_number) {
    return "correct the cell, or give the file's marks as --decimal and --thousands";
  }
  if (looks_like_amount(text)) {
    return is_date ? "write the date as 2024-12-31" : "write the number plainly, as in -1234.5";
  }
  return fmt::format("correct the cell, or list {} in --missing, which replaces the default list",
                     shown(text));
}

TextError CellReader::stray_error(std::string_view cell, std::string_view column, ColumnType type,
                                  std::string_view other_remedy) const {
  check_text(cell, column);
  std::string scratch;
  const std::string_view text = cell_text(cell, scratch);
  std::string cause = type == ColumnType::date ? "is not a date" : "is not a number";
  std::string remedy = stray_remedy(text, type);
  NumberClues clues;
  clues.add(number_clue(text));
  if (type == ColumnType::number && !style_.is_resolved && clues.has_unclear()) {
    const char mark = clues.has(NumberClue::unclear_comma) ? ',' : '.';
    cause = unclear_cause(mark);
    remedy = unclear_remedy(mark);
  }
  if (!other_remedy.empty()) remedy += fmt::format(", or {}", other_remedy);
  const char* const place = cell.data();
  return {place, fmt::format("column {}: {} {}", shown(column), shown(text), cause), remedy};
}

}  // namespace boostbin
