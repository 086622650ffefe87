#pragma once

// Dates and times as days since 1970, in UTC.

#include <optional>
#include <string>
#include <string_view>

namespace boostbin {

/// A date in the `strptime` format given, or an ISO 8601 month, date, date and time, or time of
/// day.
std::optional<double> parse_date(std::string_view text, const std::string& format);

/// Whether `text` starts with a date in one of the other common spellings.
bool looks_like_date(std::string_view text);

}  // namespace boostbin
