#pragma once

// What pandas records about a frame's index when it writes Parquet.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace boostbin {

struct IndexLevel {
  std::string name;
  /// Evenly spaced whole numbers are stored only as this, with no column.
  struct Range {
    int64_t start = 0;
    int64_t step = 1;
  };
  std::optional<Range> range;
};

/// Whether this is what pandas calls the column of an index that has no name.
constexpr bool is_unnamed_index(std::string_view name) {
  return name.starts_with("__index_level_") && name.ends_with("__");
}

/// The levels that have names, from the JSON that a file of `rows` rows keeps under `pandas`.
std::vector<IndexLevel> named_index_levels(const std::string& json, uint64_t rows);

}  // namespace boostbin
