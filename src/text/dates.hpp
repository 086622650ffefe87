#pragma once

// Dates and times as days since 1970, in UTC.

#include <optional>
#include <string>
#include <string_view>

namespace boostbin {

/// A date in the `strptime` format given, which may have `%f`, or an ISO 8601 month, date or time
/// of day. A time and a zone may follow either kind of date.
std::optional<double> parse_date(std::string_view text, const std::string& format);

/// As ISO 8601, to the minute, and without the time at midnight. Outside the years 0 to 9999 it is
/// the number itself.
std::string date_text(double days);

}  // namespace boostbin
