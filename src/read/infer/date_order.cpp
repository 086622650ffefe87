#include "read/infer/date_order.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>

#include "text/dates.hpp"
#include "text/names.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

/// Such as `dmy`.
std::string order_of_parts(std::string_view format) {
  std::string order;
  for (size_t at = 1; at < format.size(); ++at) {
    if (format[at - 1] != '%' && format[at - 1] != '-') continue;
    if (format[at] == 'd' || format[at] == 'm') order += format[at];
    if (format[at] == 'y' || format[at] == 'Y') order += 'y';
  }
  return order;
}

/// Any year up to 31 could be a day, so validity seldom rules out `yy/mm/dd`. That order is the
/// rarer one, and is given up if it would make for more years than days of the month.
bool first_part_varies_more(const Dictionary& texts) {
  std::set<std::string_view> firsts;
  std::set<std::string_view> lasts;
  for (uint32_t code = 0; code < texts.size(); ++code) {
    const std::string_view text = texts[code];
    if (text.size() < 8 || text[2] != text[5] || is_digit(text[2])) continue;
    firsts.insert(text.substr(0, 2));
    lasts.insert(text.substr(6, 2));
  }
  return firsts.size() > lasts.size();
}

/// `%y` runs from 1969 to 2068, so dates that reach back past 1969 show at both ends of that.
bool wraps_round_the_century(const Dictionary& texts, const std::string& format) {
  double first = std::numeric_limits<double>::infinity();
  double last = -first;
  for (uint32_t code = 0; code < texts.size(); ++code) {
    if (const auto days = parse_date(texts[code], format)) {
      first = std::min(first, *days);
      last = std::max(last, *days);
    }
  }
  return last - first > 90 * 365.25;
}

}  // namespace

bool DateCensus::add(std::string_view text, uint64_t rows) {
  if (parse_date(text, {})) {
    iso_rows_ += rows;
    return true;
  }
  const auto fitting = formats_that_fit(text);
  for (size_t index = 0; index < fitting.size(); ++index) rows_[index] += fitting[index] ? rows : 0;
  return fitting.any();
}

uint64_t DateCensus::fitting_rows() const { return iso_rows_ + std::ranges::max(rows_); }

Typing DateCensus::typing(const Dictionary& texts, std::string_view given) const {
  Typing typing{.type = ColumnType::date};
  const uint64_t most = std::ranges::max(rows_);
  if (most == 0) return typing;
  Names formats;
  for (size_t index = 0; index < rows_.size(); ++index) {
    if (rows_[index] == most) formats.push_back(common_date_format(index));
  }
  const auto in_given_order = std::ranges::find(formats, order_of_parts(given), order_of_parts);
  if (in_given_order != formats.end()) formats = Names{*in_given_order};
  if (formats.size() > 1 && formats.back().starts_with("%y") && first_part_varies_more(texts)) {
    formats.pop_back();
  }
  const std::string& format = typing.notation.date_format = formats.front();
  const bool has_short_year = format.find("%y") != std::string::npos;
  typing.needs_every_row = has_short_year || formats.size() > 1;
  if (formats.size() > 1) {
    typing.doubt = "its dates can be read in more than one way";
    typing.remedy = fmt::format("set --date-format '{}', or list the column in --categorical",
                                joined(formats, "' or '"));
  } else if (has_short_year && wraps_round_the_century(texts, format)) {
    typing.doubt = "its years have two digits, and could be in more than one century";
    typing.remedy = "write the years in full, or list the column in --categorical";
  }
  return typing;
}

}  // namespace boostbin
