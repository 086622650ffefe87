#pragma once

#include "boostbin/parameters.hpp"
#include "read/bytes/input.hpp"
#include "read/layout.hpp"

namespace boostbin {

/// Resolves what `dialect` leaves open from the head of `input`, which is left at the first row.
Layout resolve_layout(Input& input, const DialectParameters& dialect, const Expectation& expected);

}  // namespace boostbin
