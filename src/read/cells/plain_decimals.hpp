#pragma once

// Numbers, many at a time. A plain decimal is an optional minus, up to 15 digits and at most one
// decimal mark. Its digits and its power of ten are both exact in float64, so one division gives
// the correctly rounded value.

#include <span>

#include "text/cells.hpp"

namespace boostbin {

/// The cells that are not plain decimals.
struct PlainTally {
  size_t empty = 0;
  size_t other = 0;
};

/// Writes each cell's value, or NaN if it is not a plain decimal.
PlainTally parse_plain_decimals(const Cells& cells, char decimal_mark, double* values);

/// Rounds to float32, with -0 as 0.
void round_to_floats(std::span<const double> values, float* rounded);

}  // namespace boostbin
