#include "text/dates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <ctime>
#include <vector>

#include "text/spelling.hpp"

namespace boostbin {
namespace {

constexpr double seconds_per_day = 86'400;

/// Takes the parts of a date from the front of a text. After a mismatch it is never `complete`.
class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool complete() const { return matched_ && rest_.empty(); }
  [[nodiscard]] bool at_digit() const {
    return !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9';
  }

  bool skip(std::string_view expected) {
    const bool found = rest_.starts_with(expected);
    if (found) rest_.remove_prefix(expected.size());
    return found;
  }
  void expect(std::string_view expected) { matched_ &= skip(expected); }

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
  scanner.skip(" ");
  if (scanner.skip("Z") || scanner.skip("z") || scanner.skip("UTC")) return 0;
  const bool behind = scanner.skip("-");
  if (!behind && !scanner.skip("+")) return 0;
  int minutes = scanner.number(2, 23) * 60;
  if (scanner.skip(":") || scanner.at_digit()) minutes += scanner.number(2, 59);
  return (behind ? -minutes : minutes) * 60;
}

double scan_seconds(DateScanner& scanner) {
  double seconds = scanner.number(2, 24) * 3600;
  scanner.expect(":");
  seconds += scanner.number(2, 59) * 60;
  if (scanner.skip(":")) {
    seconds += scanner.number(2, 60);
    if (scanner.skip(".") || scanner.skip(",")) {
      for (double unit = 0.1; scanner.at_digit(); unit /= 10)
        seconds += scanner.number(1, 9) * unit;
    }
  }
  return seconds - scan_zone_seconds(scanner);
}

std::optional<double> parse_iso(std::string_view text) {
  DateScanner scanner(text);
  std::optional<double> days = 0;
  bool has_time = text.size() > 2 && text[2] == ':';
  if (!has_time) {
    const int year = scanner.number(4, 9999);
    scanner.expect("-");
    const int month = scanner.number(2, 12);
    if (scanner.complete()) return day_number(year, month, 1);
    scanner.expect("-");
    days = day_number(year, month, scanner.number(2, 31));
    has_time = scanner.skip("T") || scanner.skip("t") || scanner.skip(" ");
  }
  const double seconds = has_time ? scan_seconds(scanner) : 0;
  if (!days || !scanner.complete()) return std::nullopt;
  return *days + (seconds / seconds_per_day);
}

constexpr std::array common_date_formats{"%d/%m/%Y",  "%m/%d/%Y",     "%Y/%m/%d",     "%d.%m.%Y",
                                         "%Y.%m.%d",  "%d-%m-%Y",     "%m-%d-%Y",     "%Y-%m-%d",
                                         "%d %b %Y",  "%d-%b-%Y",     "%d/%b/%Y",     "%b %d %Y",
                                         "%b %d, %Y", "%a, %d %b %Y", "%a, %b %d, %Y"};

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

std::optional<double> parse_formatted(const std::string& text, const std::string& format) {
  std::tm parts{.tm_mday = 1, .tm_year = 70};
  if (strptime(text.c_str(), format.c_str(), &parts) != text.c_str() + text.size() ||
      !has_all_digits(parts, text, format)) {
    return std::nullopt;
  }
  const auto days = day_number(parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
  if (!days) return std::nullopt;
  const long seconds =
      (parts.tm_hour * 3600) + (parts.tm_min * 60) + parts.tm_sec - parts.tm_gmtoff;
  return *days + (static_cast<double>(seconds) / seconds_per_day);
}

}  // namespace

std::optional<double> parse_date(std::string_view text, const std::string& format) {
  if (!format.empty()) {
    if (const auto days = parse_formatted(std::string(text), format)) return days;
  }
  return parse_iso(text);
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

bool looks_like_date(std::string_view text) {
  const std::string terminated(text);
  return std::ranges::any_of(common_date_formats, [&](const char* format) {
    std::tm parts{};
    return strptime(terminated.c_str(), format, &parts) != nullptr;
  });
}

std::string date_format_advice(std::span<const std::string> texts) {
  texts = texts.first(std::min<size_t>(texts.size(), 200));
  std::vector<std::string> best;
  std::ptrdiff_t most = 1;
  for (std::string day : common_date_formats) {
    const size_t year = day.find('Y');
    for (const char year_letter : {'Y', 'y'}) {
      day[year] = year_letter;
      for (const char* const time : {"", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"}) {
        const std::string format = day + time;
        const auto fitting = std::ranges::count_if(texts, [&](const std::string& text) {
          return parse_formatted(text, format).has_value();
        });
        if (fitting > most) best.clear();
        if (fitting >= most) best.push_back('\'' + format + '\'');
        most = std::max(most, fitting);
      }
    }
  }
  if (best.empty()) return "set --date-format, such as '%d/%m/%Y'";
  return "set --date-format " + joined(best, " or ");
}

}  // namespace boostbin
