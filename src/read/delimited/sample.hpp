#pragma once

// The first records of a file as plain strings, from which its layout is resolved.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "boostbin/parameters.hpp"
#include "read/delimited/syntax.hpp"

namespace boostbin {

struct SampleRecord {
  Names cells;
  uint64_t line = 0;
  /// Where the next record starts.
  size_t end = 0;
  bool starts_quoted = false;

  [[nodiscard]] size_t filled() const;
  /// The cells up to the last filled one.
  [[nodiscard]] size_t used() const;
  /// Whether it has `width` cells, but for trailing separators.
  [[nodiscard]] bool fits(size_t width) const { return used() <= width && width <= cells.size(); }
};

using Sample = std::vector<SampleRecord>;

/// Up to `most` records of `text`, which is whole lines from `line` on. Empty ones are left out.
/// A record is cut short once it is past the limit on columns.
Sample take_sample(std::string_view text, const Syntax& syntax, uint64_t line, size_t most);

/// Whether `text` is a number in any style, or a date.
bool is_figure(std::string_view text);

}  // namespace boostbin
