#pragma once

#include <span>

#include "boostbin/parameters.hpp"
#include "data/side_column.hpp"
#include "training/load.hpp"

namespace boostbin {

/// Whether `data` is a bin cache. Throws `UsageError` for a use of one that cannot work.
bool trains_on_cache(const Parameters& parameters, std::span<const SideColumn> side = {});

/// As `load_problem`, where `trains_on_cache`. Takes the keys that were left out from the cache.
Problem load_cached_problem(Parameters& parameters, Device& device, Cluster& cluster);

}  // namespace boostbin
