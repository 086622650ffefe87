#pragma once

// LightGBM's Python package stores the category names of a data frame, a list for each column of
// the type `category`, but not which columns those were. They need not be the ones that LightGBM
// split as categories: an ordered category is a number to it, and a column of integers may be
// declared categorical.

#include "boostbin/parameters.hpp"
#include "exchange/foreign_model.hpp"

namespace boostbin {

/// Gives each of `foreign.category_lists` to its column: to those that are `named`, or else as the
/// values that the columns took demand. Throws `Error` if that leaves a doubt.
void match_category_lists(const Names& named, ForeignModel& foreign);

}  // namespace boostbin
