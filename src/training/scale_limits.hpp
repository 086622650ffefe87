#pragma once

#include "boostbin/parameters.hpp"
#include "runtime/cluster.hpp"

namespace boostbin {

/// Refuses, by name, what cannot run under `memory_limit` or on several ranks.
void check_scale(const Parameters& parameters, ObjectiveKind objective, const Cluster& cluster);

}  // namespace boostbin
