#pragma once

// From a loaded problem to a model: automatic settings, the hold-out, class weights, target
// statistics and boosting. Each is worked out from the problem's own rows, so a subset of a table
// is learned with no help from the rest.

#include <cstddef>
#include <vector>

#include "boostbin/parameters.hpp"
#include "boosting/boosting.hpp"
#include "training/load.hpp"
#include "tree/device.hpp"

namespace boostbin {

/// `parameters` have been through `resolve_defaults`, and gain the automatic choices. `problem` is
/// left as it was boosted, but for the class weights, which metrics must not see.
Boosted learn(Parameters& parameters, Problem& problem, Device& device, Run run);

struct Scored {
  /// With the automatic choices filled in.
  Parameters parameters;
  size_t rounds = 0;
  /// Output by output, offsets included, as a `Metric` takes them.
  RowVector<double> margins;
};

/// Learns `problem` silently, and scores `others`, which have the same bins and steer nothing.
/// `subset` in hold_out.hpp makes both from the rows of one table.
Scored learn_and_score(Parameters parameters, Problem problem, Examples others, Device& device);

}  // namespace boostbin
