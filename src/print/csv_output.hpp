#pragma once

#include <string>
#include <string_view>

namespace boostbin {

/// Appends `text` as one comma-separated cell, quoted if need be. `for_spreadsheet` puts an
/// apostrophe before text that a spreadsheet would run as a formula.
void append_csv_cell(std::string& output, std::string_view text, bool for_spreadsheet = false);

}  // namespace boostbin
