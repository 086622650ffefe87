#pragma once

// Finds a CSV file's separator and header. The strongest evidence is a name that the caller
// expects: the label's in training, and the model's columns afterwards.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "boostbin/parameters.hpp"
#include "read/delimited/syntax.hpp"

namespace boostbin {

struct Heading {
  char delimiter = ',';
  /// The records above the header, or above the first row.
  size_t titles = 0;
  bool has_header = false;
  size_t width = 0;
  /// Whether the expected names bear this out, so that more text would not change it.
  bool confirmed = false;
  /// Whether the header was found by an expected name.
  bool is_named = false;
  /// Whether one of the titles could as well be a row.
  bool has_doubtful_title = false;
};

/// What the caller knows of a table before it is read.
struct Expectation {
  /// Names that a header would hold.
  Names names;
  /// The spellings of a missing value.
  Names missing;
};

/// `text` is whole lines. `delimiters` are the ones to choose from.
Heading find_heading(std::string_view text, Syntax syntax, std::string_view delimiters,
                     std::optional<bool> has_header, const Expectation& expected);

}  // namespace boostbin
