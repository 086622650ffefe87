#pragma once

// What a tree needs of a back end that has only a shard of the rows.

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/cluster.hpp"
#include "tree/backend.hpp"

namespace boostbin {

/// Collective. As `Backend::summarise`, over all ranks. `probe_rows` rise, and count all the rows.
GradientSummary summarise_all(Backend& backend, size_t output, std::span<const uint32_t> probe_rows,
                              uint32_t own_rows, const Shard& shard);

/// The quantiser that treats a rank's rows, numbered from 0, as `whole` treats them in the table.
Quantiser for_own_rows(Quantiser whole, const Shard& shard);

}  // namespace boostbin
