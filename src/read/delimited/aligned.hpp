#pragma once

// Columns that are set apart by blanks. A line's words are its fields, unless the table has fixed
// widths, as pandas and R print it: then a field may be empty, or hold blanks of its own.

#include <string_view>
#include <vector>

#include "read/delimited/syntax.hpp"

namespace boostbin {

/// The gutters that the first `most` lines of `masked` share, if each column between them is flush
/// left or flush right. `masked` comes from `masked_text`, and starts at the table's top line.
Gutters find_gutters(std::string_view masked, size_t most);

/// The fields of a masked line, perhaps with blanks around them.
void split_aligned(std::string_view line, const Gutters& gutters,
                   std::vector<std::string_view>& fields);

}  // namespace boostbin
