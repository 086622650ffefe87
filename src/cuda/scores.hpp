#pragma once

// Takes every row down a finished tree. Neighbouring threads take neighbouring rows, so scores are
// read and written in sequence, and sampled, unsampled and validation rows need no separate paths.

#include <cstdint>

#include "cuda/columns.hpp"
#include "cuda/stream.hpp"
#include "tree/backend.hpp"

namespace boostbin::cuda {

void add_leaf_values(Stream& stream, const GrownTree& tree, const DeviceColumns& columns,
                     DeviceSpan<double> scores);

void find_leaves(Stream& stream, const GrownTree& tree, const DeviceColumns& columns,
                 DeviceSpan<uint32_t> leaves);

}  // namespace boostbin::cuda
