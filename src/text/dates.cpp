#include "text/dates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <ctime>
#include <utility>

#include "text/names.hpp"

namespace boostbin {
namespace {

constexpr double seconds_per_day = 86'400;

/// Takes the parts of a date from the front of a text. After a mismatch it is never `complete`.
class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool complete() const { return matched_ && rest_.empty(); }
  [[nodiscard]] bool at_digit(size_t ahead = 0) const {
    return ahead < rest_.size() && is_digit(rest_[ahead]);
  }

  bool skip(std::string_view expected) {
    const bool found = rest_.starts_with(expected);
    if (found) rest_.remove_prefix(expected.size());
    return found;
  }
  void expect(std::string_view expected) { matched_ &= skip(expected); }
  void require(bool holds) { matched_ &= holds; }

  int number(int digits, int most) {
    int value = 0;
    for (; digits > 0 && at_digit(); --digits, rest_.remove_prefix(1)) {
      value = (value * 10) + (rest_[0] - '0');
    }
    matched_ &= digits == 0 && value <= most;
    return value;
  }

 private:
  std::string_view rest_;
  bool matched_ = true;
};

std::optional<double> day_number(int year, unsigned month, unsigned day) {
  const std::chrono::year_month_day date{std::chrono::year(year), std::chrono::month(month),
                                         std::chrono::day(day)};
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count();
}

int scan_zone_seconds(DateScanner& scanner) {
  // The names of RFC 2822, and the commonest of Europe.
  constexpr auto zone_hours = std::to_array<std::pair<std::string_view, int>>({{"Z", 0},
                                                                               {"z", 0},
                                                                               {"EST", -5},
                                                                               {"EDT", -4},
                                                                               {"CST", -6},
                                                                               {"CDT", -5},
                                                                               {"MST", -7},
                                                                               {"MDT", -6},
                                                                               {"PST", -8},
                                                                               {"PDT", -7},
                                                                               {"BST", 1},
                                                                               {"CET", 1},
                                                                               {"CEST", 2}});
  scanner.skip(" ");
  if (scanner.complete()) return 0;
  for (const auto& [name, hours] : zone_hours) {
    if (scanner.skip(name)) return hours * 3600;
  }
  if (!scanner.skip("UTC")) scanner.skip("GMT");
  const bool behind = scanner.skip("-");
  if (!behind && !scanner.skip("+")) return 0;
  int minutes = scanner.number(2, 23) * 60;
  if (scanner.skip(":") || scanner.at_digit()) minutes += scanner.number(2, 59);
  return (behind ? -minutes : minutes) * 60;
}

double add_fraction(DateScanner& scanner, double seconds) {
  for (double unit = 0.1; scanner.at_digit(); unit /= 10) seconds += scanner.number(1, 9) * unit;
  return seconds;
}

/// As `14:30`, `2:30:05.25 PM` or `143005`, and then any zone.
double scan_seconds(DateScanner& scanner) {
  const int hour = scanner.number(scanner.at_digit(1) ? 2 : 1, 24);
  const bool is_compact = scanner.at_digit();
  if (!is_compact) scanner.expect(":");
  double seconds = (hour * 3600) + (scanner.number(2, 59) * 60);
  if (is_compact ? scanner.at_digit() : scanner.skip(":")) {
    seconds += scanner.number(2, 60);
    if (scanner.skip(".") || scanner.skip(",")) seconds = add_fraction(scanner, seconds);
  }
  if (!scanner.skip(" ")) scanner.skip("\u202f");
  const bool is_pm = scanner.skip("PM") || scanner.skip("pm") || scanner.skip("p.m.");
  if (is_pm || scanner.skip("AM") || scanner.skip("am") || scanner.skip("a.m.")) {
    scanner.require(hour <= 12);
    seconds += ((is_pm ? 12 : 0) - (hour == 12 ? 12 : 0)) * 3600;
  }
  return seconds - scan_zone_seconds(scanner);
}

/// What follows a date: nothing, or a time.
double scan_time_after_date(DateScanner& scanner) {
  for (const std::string_view joint : {"T", "t", " at ", "  ", " ", ", ", ":"}) {
    if (scanner.skip(joint)) return scan_seconds(scanner);
  }
  return 0;
}

std::optional<double> parse_iso(std::string_view text) {
  DateScanner scanner(text);
  std::optional<double> days = 0;
  const bool has_date = text.size() <= 2 || text[2] != ':';
  if (has_date) {
    const int year = scanner.number(4, 9999);
    scanner.expect("-");
    const int month = scanner.number(2, 12);
    if (scanner.complete()) return day_number(year, month, 1);
    scanner.expect("-");
    days = day_number(year, month, scanner.number(2, 31));
  }
  const double seconds = has_date ? scan_time_after_date(scanner) : scan_seconds(scanner);
  if (!days || !scanner.complete()) return std::nullopt;
  return *days + (seconds / seconds_per_day);
}

/// `strptime` takes any part with too few digits, so that `24` would be a year of Roman times.
bool has_all_digits(const std::tm& parts, const std::string& text, const std::string& format) {
  if (parts.tm_year + 1900 < 1000) return false;
  if (!format.starts_with("%Y%")) return true;
  // With nothing after it, a short year takes the month's digits and leaves the date too short.
  std::array<char, 64> written{};
  const std::string_view full(
      written.data(), std::strftime(written.data(), written.size(), format.c_str(), &parts));
  constexpr const char* digits = "0123456789";
  return std::min(full.find_first_not_of(digits), full.size()) ==
         std::min(text.find_first_not_of(digits), text.size());
}

/// `strptime` lacks `%f`, so that and its digits are taken out. Returns their value.
double remove_fraction(std::string& text, std::string& format) {
  const size_t letter = format.find("%f");
  std::tm parts{};
  const char* const digits = strptime(text.c_str(), format.substr(0, letter).c_str(), &parts);
  if (digits == nullptr) {
    // A whole second is often written with no fraction, and then with no mark before it.
    const size_t mark =
        letter != 0 && (format[letter - 1] == '.' || format[letter - 1] == ',') ? 1 : 0;
    format.erase(letter - mark, 2 + mark);
    return 0;
  }
  format.erase(letter, 2);
  DateScanner scanner(digits);
  const double fraction = add_fraction(scanner, 0);
  const size_t start = digits - text.c_str();
  text.erase(start, text.find_first_not_of("0123456789", start) - start);
  return fraction;
}

struct FormattedDate {
  std::optional<double> days;
  /// Whether the format took in the whole text, and no time was left over.
  bool is_whole = false;
};

FormattedDate parse_formatted(const std::string& text, const std::string& format,
                              double fraction = 0) {
  std::tm parts{.tm_mday = 1, .tm_year = 70};
  const char* const stop = strptime(text.c_str(), format.c_str(), &parts);
  if (stop == nullptr || !has_all_digits(parts, text, format)) return {};
  DateScanner rest(std::string_view(text).substr(stop - text.c_str()));
  const bool is_whole = rest.complete();
  const long clock = (parts.tm_hour * 3600) + (parts.tm_min * 60) + parts.tm_sec - parts.tm_gmtoff;
  const bool has_clock = clock != 0 || format.find(':') != std::string::npos;
  const double seconds =
      has_clock ? static_cast<double>(clock) + fraction : scan_time_after_date(rest) + fraction;
  const auto days = day_number(parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
  if (!days || !rest.complete()) return {};
  return {*days + (seconds / seconds_per_day), is_whole};
}

FormattedDate parse_with_fraction(std::string text, std::string format) {
  const double fraction = remove_fraction(text, format);
  return parse_formatted(text, format, fraction);
}

}  // namespace

std::optional<double> parse_date(std::string_view text, const std::string& format) {
  if (format.empty()) return parse_iso(text);
  const FormattedDate date = format.find("%f") == std::string::npos
                                 ? parse_formatted(std::string(text), format)
                                 : parse_with_fraction(std::string(text), format);
  if (date.is_whole) return date.days;
  const std::optional<double> iso = parse_iso(text);
  return iso ? iso : date.days;
}

std::string date_text(double days) {
  using namespace std::chrono;
  if (!(days >= *day_number(0, 1, 1) && days <= *day_number(9999, 12, 31))) {
    return fmt::format("{:.6g}", days);
  }
  const sys_time<minutes> moment(minutes(std::llround(days * seconds_per_day / 60)));
  const sys_days midnight = floor<std::chrono::days>(moment);
  const year_month_day date(midnight);
  const std::string text =
      fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  const auto minute = (moment - midnight).count();
  return text + (minute == 0 ? "" : fmt::format("T{:02}:{:02}", minute / 60, minute % 60));
}

}  // namespace boostbin
