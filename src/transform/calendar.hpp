#pragma once

// Features of dates, in UTC. A tree cannot find a cycle in a number that only grows.

#include "data/derivation.hpp"

namespace boostbin {

/// A time is rounded to a tick before it is taken apart, since 14:00 has no exact form in days.
/// float32 is good for five minutes, and float64 for milliseconds.
constexpr double ticks_per_day(bool is_float64) { return is_float64 ? 86'400'000 : 288; }

/// Times further than this from 1970 have no parts.
constexpr double most_calendar_days = 10'000'000;

/// Whole milliseconds since 1970, or NaN. Unless `is_float64`, only the float32 of `days` counts.
double rounded_milliseconds(double days, bool is_float64);

/// `first` and `second` are the cells of its columns, in days since 1970. Monday is weekday 0, and
/// days and months count from 1.
float date_feature(const Derivation& derivation, double first, double second);

}  // namespace boostbin
