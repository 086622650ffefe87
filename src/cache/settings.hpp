#pragma once

#include "boostbin/parameters.hpp"
#include "cache/file.hpp"

namespace boostbin {

/// `parameters`, with the keys that were left out taken from the cache. Throws `UsageError` for a
/// key under which the table might have given other rows, bins or labels.
Parameters with_cache_settings(const CacheFile& cache, Parameters parameters);

}  // namespace boostbin
