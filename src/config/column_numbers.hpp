#pragma once

// Columns that are given by number, as XGBoost and LightGBM take them. They become names at once.

#include <string_view>

#include "config/wording.hpp"

namespace boostbin {

/// The numbers in `(1,0,-1)`, `0,2` or `[[0,1],[2,3]]`. None if `text` holds anything else.
NumberGroups number_groups(std::string_view text);

/// Assigns the keys that were given numbers. Only then is `list_columns` called. Throws `Error`.
void name_numbered_columns(const Wording& wording, const ColumnLister& list_columns,
                           Parameters& parameters);

}  // namespace boostbin
