#pragma once

// Setting rows aside, to judge a model by rows that it has not seen. Cross-validation, the trials
// of `auto` and the hold-out for early stopping all take their folds from here. Each way of making
// them throws `DataError` if the rows are too few.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/targets.hpp"

namespace boostbin {

struct Folds {
  uint32_t count = 0;
  /// Folds are counted from 1. Time-ordered folds need rows before the first, and those have 0. A
  /// row with a number above `count` takes no part, so lowering `count` draws a sample.
  RowVector<uint32_t> of_row;
  /// Whether a fold is learned only from the folds before it.
  bool ordered = false;

  [[nodiscard]] RowVector<uint32_t> training_rows(uint32_t fold) const;
  [[nodiscard]] RowVector<uint32_t> held_out_rows(uint32_t fold) const;
};

/// The most folds that there can be: the queries if there are any, else the rows. Collective.
uint32_t separable_units(const Targets& targets);

/// Rows go to the folds in turn, in the order of their labels, so that each fold has its fraction
/// of every class or range. Queries go whole, in a random order. Collective: each rank gets the
/// folds of its own rows.
Folds stratified_folds(const Targets& targets, uint32_t count, int64_t seed);

/// Rows of one name are in one fold, and the folds are as even in size as that easily allows.
Folds grouped_folds(const Targets& targets, std::span<const std::string> names, uint32_t count,
                    int64_t seed);

/// Cuts the rows into `count + 1` stretches of time. Equal times stay together, and a query has
/// the time of its earliest row.
Folds ordered_folds(const Targets& targets, std::vector<double> times, uint32_t count);

/// Throws unless `found` of these `things` are as many as that number of `folds` need.
void check_enough(size_t found, size_t needed, std::string_view things, uint32_t folds);

}  // namespace boostbin
