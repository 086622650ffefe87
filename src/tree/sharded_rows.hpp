#pragma once

// What a tree needs of a back end that has only a shard of the rows.

#include <cstddef>
#include <cstdint>
#include <span>

#include "data/targets.hpp"
#include "tree/backend.hpp"

namespace boostbin {

/// Collective. As `Backend::summarise`, over all ranks. `probe_rows` rise, and count all the rows.
/// The probe stands for typical rows, so its weights are truncated at `weight_cap`.
GradientSummary summarise_all(Backend& backend, size_t output, std::span<const uint32_t> probe_rows,
                              const Targets& targets, float weight_cap);

/// The quantiser that treats a rank's rows, numbered from 0, as `whole` treats them in the table.
Quantiser for_own_rows(Quantiser whole, const Shard& shard);

}  // namespace boostbin
