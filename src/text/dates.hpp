#pragma once

// Dates and times as days since 1970, in UTC.

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace boostbin {

/// A date in the `strptime` format given, or an ISO 8601 month, date, date and time, or time of
/// day.
std::optional<double> parse_date(std::string_view text, const std::string& format);

/// As ISO 8601, to the minute, and without the time at midnight. Outside the years 0 to 9999 it is
/// the number itself.
std::string date_text(double days);

/// Whether `text` starts with a date in one of the other common spellings.
bool looks_like_date(std::string_view text);

/// Tells the user to set `date_format`, to whichever common spellings fit the most of `texts`.
std::string date_format_advice(std::span<const std::string> texts);

}  // namespace boostbin
