#pragma once

// Two exceptions to a list of words for missing values.

#include <array>
#include <span>
#include <string>
#include <string_view>

namespace boostbin {

/// Whether `text` is what a spreadsheet saves for a formula that failed, such as `#DIV/0!`.
bool is_error_cell(std::string_view text);

/// The usual words that are also codes: Namibia or North America, sodium, Nauruan, Nadi's airport.
constexpr std::array<std::string_view, 4> missing_codes{"NA", "Na", "na", "NAN"};

/// Whether one of `missing_codes` is of a kind with the other `names` of its column. `has_missing`
/// says that the column writes missing values in another way too.
bool is_code_among(std::string_view code, std::span<const std::string> names, bool has_missing);

}  // namespace boostbin
