#pragma once

#include <cstdint>

#include "features/problem.hpp"

namespace boostbin {

/// A hash of the cuts, bins and targets of a problem's rows. Collective.
uint64_t fingerprint_of(const Problem& problem);

}  // namespace boostbin
