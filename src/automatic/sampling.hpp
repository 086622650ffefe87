#pragma once

// The rows and columns that `auto` gives each tree. They follow from the shape of the table.

#include "automatic/work.hpp"
#include "config/plan.hpp"
#include "features/problem.hpp"

namespace boostbin {

/// Collective.
void choose_sampling(SamplingParameters& sampling, const Dataset& data, const TableShape& shape,
                     const Allowance& allowance);

/// For a trial on a large table of so many `rows`: small trees choose their splits from a smaller
/// sample, and take their leaves' values from all the rows.
void thin_sample(Plan& plan, double rows);

/// Collective. For the final run on a large table, whose rounds then cost what they would on a few
/// hundred thousand rows.
void take_turns(Plan& plan, const Problem& problem, const TableShape& shape);

}  // namespace boostbin
