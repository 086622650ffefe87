#pragma once

// The settings that follow from other settings.

#include "boostbin/parameters.hpp"

namespace boostbin {

bool is_automatic(const BoostingParameters& boosting);

/// Fills in what the objective, the booster and `max_leaves` imply.
void resolve_defaults(ObjectiveKind objective, Parameters& parameters);

}  // namespace boostbin
