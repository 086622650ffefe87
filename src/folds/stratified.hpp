#pragma once

// Setting training rows aside, to judge a model by rows that it has not seen. Among ranks, each
// gives and gets its own rows, and the leader deals.

#include <cstdint>
#include <span>
#include <vector>

#include "data/targets.hpp"
#include "features/problem.hpp"

namespace boostbin {

/// How many pieces the rows can be parted into: the queries if there are any, else the rows.
uint32_t separable_units(const Targets& targets);

/// Gives each row a part below `parts`, at random. A query stays whole; other rows are dealt in
/// the order of their labels, so that each part has its share of every class or range.
RowVector<uint32_t> assign_stratified_folds(const Targets& targets, uint32_t parts, int64_t seed);

/// The rows whose part is from `first` to `last`, rising.
RowVector<uint32_t> rows_in_parts(std::span<const uint32_t> part_of_row, uint32_t first,
                                  uint32_t last);

Examples subset(const Examples& examples, std::span<const uint32_t> rows);

/// Moves some training rows to the validation set, unless there are too few to part.
void hold_out_validation(Problem& problem, int64_t seed);

}  // namespace boostbin
