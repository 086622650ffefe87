#pragma once

// The settings that follow from other settings.

#include "boostbin/parameters.hpp"
#include "model/model.hpp"

namespace boostbin {

/// Keeps what a continued model stands for: its loss and its constraints. Throws `UsageError` if
/// `parameters` ask for another loss.
void inherit_settings(const Model& initial, Parameters& parameters);

/// Fills in what the objective, the booster and `max_leaves` imply.
void settle_defaults(ObjectiveKind objective, Parameters& parameters);

}  // namespace boostbin
