#pragma once

#include <optional>
#include <span>

#include "boosting/checkpoint.hpp"
#include "config/plan.hpp"
#include "data/fold_rule.hpp"
#include "data/side_column.hpp"
#include "features/problem.hpp"
#include "read/table.hpp"
#include "tree/device.hpp"

namespace boostbin {

struct Loaded {
  /// With no automatic choice yet.
  Plan plan;
  Problem problem;
  FoldRule rule;
};

/// Reads and bins `data` and `valid`. Each rank of the cluster gets a shard of the rows.
struct Loader {
  Device& device;
  Cluster& cluster = lone_process();
  GivenTables tables = {};
  /// These are filled in from `data`.
  std::span<SideColumn> side = {};
  /// A checkpoint that `has_other_rules`, whose schema and settings the run must keep.
  const Checkpoint* earlier = nullptr;

  /// Takes a table or a bin cache, and `init_model`, and resolves the keys that follow from those
  /// and from other keys.
  [[nodiscard]] Loaded load(Parameters parameters) const;
  /// Reads the column of `rule` too, which with `searches` it first finds. `initial` is the model
  /// to continue, if any.
  [[nodiscard]] Problem load_table(const Parameters& parameters, FoldRule& rule, bool searches,
                                   std::optional<Model> initial = {}) const;
};

/// Whether `data` is a bin cache. Throws `UsageError` for a use of one that cannot work.
bool trains_on_cache(const Parameters& parameters, std::span<const SideColumn> side = {});

}  // namespace boostbin
