#pragma once

// The `strptime` formats that a column is tried in, and those that a user may give.

#include <bitset>
#include <cstddef>
#include <string>
#include <string_view>

namespace boostbin {

constexpr size_t common_date_formats = 38;

const std::string& common_date_format(size_t index);

/// The common formats in which `text`, which is not ISO 8601, is a date.
std::bitset<common_date_formats> formats_that_fit(std::string_view text);

/// Throws `UsageError` if `format` has a letter that is unknown, or whose value would be dropped.
void check_date_format(const std::string& format);

}  // namespace boostbin
