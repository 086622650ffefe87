#pragma once

// The choices made before each tree: which rows to sample, how finely to quantise, and the split
// rules in those units. They rest on exact maxima and on a small probe of rows picked by number,
// so they are the same on every back end.

#include <cstdint>
#include <vector>

#include "base/random.hpp"
#include "boostbin/parameters.hpp"
#include "tree/backend.hpp"

namespace boostbin {

/// The rows whose gradients `choose_quantiser` wants to see, rising.
std::vector<uint32_t> probe_rows(uint32_t rows, const SamplingParameters& sampling, RandomKey key);

/// Throws if a gradient is not finite.
Quantiser choose_quantiser(const GradientSummary& summary, uint32_t rows,
                           const Parameters& parameters, RandomKey key);

SplitRules make_split_rules(const GradientSummary& summary, const Quantiser& quantiser,
                            const TreeParameters& tree);

}  // namespace boostbin
