#include "text/date_formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "boostbin/error.hpp"
#include "text/cells.hpp"
#include "text/dates.hpp"
#include "text/names.hpp"

namespace boostbin {
namespace {

/// Spares most texts the trial of most formats.
bool starts_alike(std::string_view text, std::string_view format) {
  if (is_digit(text.front()) == (format[1] == 'a' || format[1] == 'b')) return false;
  if (!is_digit(text.front()) || format[2] == '%' || format[2] == ' ') return true;
  const size_t digits = text.find_first_not_of("0123456789");
  return digits <= 4 && text[digits] == format[2];
}

/// `strptime` takes one digit for two, which would make dates of `1.2.3` and times of `16:9`.
bool is_written_in_full(std::string_view text, std::string_view format) {
  const bool is_time = format[2] == ':';
  if (!is_time && format.find('y') == std::string_view::npos) return true;
  const std::string_view head = text.substr(0, text.find_first_not_of("0123456789/.-:"));
  if (format.find('b') != std::string_view::npos) return true;
  const bool may_be_short = is_time || (format[2] == '/' && format[1] != 'y');
  return may_be_short ? head.size() > 3 && is_digit(head[head.size() - 2]) : head.size() == 8;
}

/// The letters of `format`, without their flags and widths.
std::string conversions(std::string_view format) {
  std::string letters;
  for (size_t at = format.find('%'); at != std::string_view::npos; at = format.find('%', at + 1)) {
    at = format.find_first_not_of("_-0123456789^#EO", at + 1);
    if (at == std::string_view::npos) return letters + ' ';
    letters += format[at];
  }
  return letters;
}

}  // namespace

const std::string& common_date_format(size_t index) {
  // clang-format off
  static const auto formats = std::to_array<std::string>({
      "%d/%m/%Y", "%m/%d/%Y", "%Y/%m/%d", "%d/%m/%y", "%m/%d/%y", "%y/%m/%d",
      "%d-%m-%Y", "%m-%d-%Y", "%Y-%m-%d", "%d-%m-%y", "%m-%d-%y", "%y-%m-%d",
      "%d.%m.%Y", "%m.%d.%Y", "%Y.%m.%d", "%d.%m.%y", "%m.%d.%y", "%Y%m%d",
      "%d %b %Y", "%d-%b-%Y", "%d/%b/%Y", "%d %b %y", "%d-%b-%y", "%Y-%b-%d",
      "%b %d, %Y", "%b %d %Y", "%a, %d %b %Y", "%a, %b %d, %Y",
      "%a %b %d %T %Y", "%a %b %d %T %z %Y", "%b %Y", "%b-%Y", "%b-%y", "%m/%Y",
      "%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p"});
  // clang-format on
  static_assert(formats.size() == common_date_formats);
  return formats.at(index);
}

std::bitset<common_date_formats> formats_that_fit(std::string_view text) {
  std::bitset<common_date_formats> fitting;
  if (text.size() < 4 || text.size() > 64 || std::ranges::none_of(text, is_digit)) return fitting;
  for (size_t index = 0; index < common_date_formats; ++index) {
    const std::string& format = common_date_format(index);
    fitting[index] =
        starts_alike(text, format) && is_written_in_full(text, format) && parse_date(text, format);
  }
  return fitting;
}

void check_date_format(const std::string& format) {
  const std::string letters = conversions(format);
  const auto has = [&](std::string_view any) {
    return letters.find_first_of(any) != std::string::npos;
  };
  const auto require = [&](std::string_view any, bool holds, std::string_view remedy) {
    const size_t at = letters.find_first_of(any);
    if (holds || at == std::string::npos) return;
    throw UsageError(fmt::format("date_format: the value of %{} in {} would be dropped",
                                 letters[at], shown(format)),
                     std::string(remedy));
  };
  const size_t unknown = letters.find_first_not_of("aAbBcCdDefFgGhHIjklmMnprRsStTuUVwWxXyYzZ%");
  if (unknown != std::string::npos) {
    throw UsageError(
        fmt::format("date_format: {} has %{}, which is unknown", shown(format), letters[unknown]),
        "use the letters of strptime, and %f for a fraction of a second");
  }
  const bool has_day = has("cdDeFjx");
  require("Z", false, "use %z for an offset, or write the zone's name itself in the format");
  require("gGV", false, "write the dates with a month and a day, or count weeks with %U or %W");
  require("UW", has_day || (has("yY") && has("aAuw")), "a week needs its year and a weekday");
  require("aAuw", has_day || has("UW"), "add the day or the week, or use --categorical");
  require("j", has("yY"), "a day of the year needs its year");
  require("p", has("Il"), "write the hour as %I, since %H ignores AM and PM");
  require("f", has("sST") && std::ranges::count(letters, 'f') == 1, "put %f once, after %S");
}

}  // namespace boostbin
