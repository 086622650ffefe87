#pragma once

// Target encoding (Micci-Barreca 2001), for `categories = "target"`. A column of many categories
// gains two lookups that a tree can split well: the category's smoothed effect on the label, and
// its count. A training row must not see its own label in them, or the trees would trust them too
// much, so it is encoded out of fold.

#include "boostbin/parameters.hpp"
#include "features/problem.hpp"
#include "model/model.hpp"
#include "tree/device.hpp"

namespace boostbin {

/// Whether `categories = "target"` would encode the column.
bool has_many_categories(const Column& column);

/// Gives the problem's matrices a feature for each lookup: first those of a continued model, which
/// new trees do not use, and then the new ones that `categories` calls for.
void add_target_encodings(const Parameters& parameters, Problem& problem, Device& device);

}  // namespace boostbin
