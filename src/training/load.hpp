#pragma once

#include <span>

#include "config/plan.hpp"
#include "data/side_column.hpp"
#include "features/problem.hpp"
#include "read/table.hpp"
#include "tree/device.hpp"

namespace boostbin {

struct Loaded {
  /// With no automatic choice yet.
  Plan plan;
  Problem problem;
};

/// Reads a table or a bin cache, and `init_model`, and resolves the keys that follow from those and
/// from other keys. The `side` columns are filled in from `data`.
Loaded load(Parameters parameters, Device& device, std::span<SideColumn> side = {},
            Cluster& cluster = lone_process(), const GivenTables& tables = {});

}  // namespace boostbin
