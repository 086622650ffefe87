#pragma once

// How a cluster divides a table. The files are laid end to end and cut into equal stretches of
// bytes, and each cut then moves on to the start of a record.

#include <cstdint>
#include <span>

#include "read/cells/target_reader.hpp"
#include "read/source.hpp"
#include "runtime/cluster.hpp"

namespace boostbin {

/// Throws if a path is not a file, which every rank could open and read a part of.
void refuse_pipes(const Names& paths);

/// Collective. Sets the extent of each source that this rank does not read whole. Their layouts
/// are resolved.
void assign_shards(std::span<Source> sources, Cluster& cluster);

/// Collective. The rows that the ranks before this one keep. Random draws follow a row's number in
/// the whole table, so schema inference needs this before it starts.
uint32_t count_rows_before(std::span<const Source> sources, const TargetRules& rules,
                           Cluster& cluster);

}  // namespace boostbin
