#pragma once

// Resuming the checkpoint of a release that binned or encoded by other rules. Its trees split where
// today's cuts may have no edge, so their thresholds are added to the cuts. They can then be
// replayed like any others, which restores early stopping and the scale of a forest.

#include "binning/cut_matrix.hpp"
#include "boosting/checkpoint.hpp"

namespace boostbin {

/// `cuts`, with an edge wherever a tree of `saved` splits one of their features.
CutMatrix with_thresholds(const CutMatrix& cuts, const Model& saved);

/// As `prepare`, but the problem first gets the saved lookups, for the saved trees alone. No
/// fingerprint can be compared, so it throws only if the trees were plainly grown on other rows.
void prepare_to_resume(const Checkpoint& saved, const Plan& plan, Problem& problem, Device& device);

}  // namespace boostbin
