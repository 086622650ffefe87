#pragma once

// The rows from which a file's marks and types are settled. Which they are follows from the text
// alone, never from how fast a pipe gives it.

#include <functional>

#include "read/bytes/input.hpp"
#include "read/delimited/layout.hpp"

namespace boostbin {

/// What may be done with the rows of a slow pipe while the sample is still short.
struct EarlyReading {
  /// Whether the sample so far means the same, whatever follows it.
  std::function<bool()> is_safe;
  /// Runs a pass over the input, which for that pass ends after the rows that have come.
  std::function<void()> read;
};

/// Sets `layout.sample` from `input`, which is at its first row. Parquet waits for `resolve_cells`,
/// which knows the columns to read.
void sample_first_rows(Input& input, Layout& layout, const EarlyReading& early = {});

}  // namespace boostbin
