#include "transform/calendar.hpp"

#include <chrono>
#include <cmath>

#include "base/check.hpp"

namespace boostbin {
namespace {

constexpr double day_milliseconds = ticks_per_day(true);

double calendar_part(Derived kind, double milliseconds) {
  const double days = std::floor(milliseconds / day_milliseconds);
  const double minute_of_day = std::floor((milliseconds - (days * day_milliseconds)) / 60'000);
  const std::chrono::sys_days date{std::chrono::days(static_cast<int>(days))};
  const std::chrono::year_month_day civil(date);
  switch (kind) {
    case Derived::minute:
      return std::fmod(minute_of_day, 60);
    case Derived::hour:
      return std::floor(minute_of_day / 60);
    case Derived::weekday:
      return std::chrono::weekday(date).iso_encoding() - 1;
    case Derived::day:
      return static_cast<unsigned>(civil.day());
    case Derived::month:
      return static_cast<unsigned>(civil.month());
    default:
      BOOSTBIN_CHECK(kind == Derived::day_of_year);
      return static_cast<double>((date - std::chrono::sys_days(civil.year() / 1 / 1)).count() + 1);
  }
}

}  // namespace

double rounded_milliseconds(double days, bool is_float64) {
  if (!is_float64) days = static_cast<float>(days);
  if (!(std::abs(days) < most_calendar_days)) return std::nan("");
  const double ticks = ticks_per_day(is_float64);
  return std::floor((days * ticks) + 0.5) * (day_milliseconds / ticks);
}

float date_feature(const Derivation& derivation, double first, double second) {
  const double time = rounded_milliseconds(first, derivation.reads_float64);
  if (std::isnan(time)) return NAN;
  if (derivation.kind != Derived::days)
    return static_cast<float>(calendar_part(derivation.kind, time));
  return static_cast<float>((rounded_milliseconds(second, derivation.reads_float64) - time) /
                            day_milliseconds);
}

}  // namespace boostbin
