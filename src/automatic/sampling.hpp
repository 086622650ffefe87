#pragma once

// The rows and columns that `auto` gives each tree. They follow from the shape of the table.

#include "automatic/work.hpp"
#include "config/plan.hpp"
#include "features/problem.hpp"

namespace boostbin {

/// Collective.
void choose_sampling(SamplingParameters& sampling, const Dataset& data, const TableShape& shape,
                     const Allowance& allowance);

/// Collective. For the final run on a long table, whose rounds then cost what they would on half a
/// million rows, or on fewer if the trees are small.
void take_turns(Plan& plan, const Problem& problem);

}  // namespace boostbin
