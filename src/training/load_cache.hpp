#pragma once

#include <span>

#include "boostbin/parameters.hpp"
#include "cache/file.hpp"
#include "data/side_column.hpp"
#include "training/load_table.hpp"

namespace boostbin {

/// Whether `data` is a bin cache. Throws `UsageError` for a use of one that cannot work.
bool trains_on_cache(const Parameters& parameters, std::span<const SideColumn> side = {});

/// As `load_table`, where `trains_on_cache`. `parameters` are `with_cache_settings`.
Problem load_cache(const Parameters& parameters, const CacheFile& cache, Device& device,
                   Cluster& cluster);

}  // namespace boostbin
