#pragma once

// The rows from which a file's marks and types are settled. Which they are follows from the text
// alone, never from how fast a pipe gives it.

#include "read/batch_source.hpp"
#include "read/bytes/input.hpp"

namespace boostbin {

/// Sets `layout.sample` from `input`, which is at its first row.
void sample_first_rows(Input& input, Layout& layout, const EarlyReading& early);

}  // namespace boostbin
