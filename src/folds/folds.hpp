#pragma once

// Setting rows aside, to judge a model by rows that it has not seen. Cross-validation, trials,
// hold-outs, calibration and target encodings all take their folds from here. Every function is
// collective, and each rank gets the folds of its own rows.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "data/targets.hpp"

namespace boostbin {

struct Folds {
  uint32_t count = 0;
  /// Folds are counted from 1. Time-ordered folds need rows before the first, and those have 0. A
  /// row with a number above `count` takes no part, so lowering `count` draws a sample.
  RowVector<uint32_t> of_row;
  /// Whether a fold is learned only from the folds before it.
  bool ordered = false;

  [[nodiscard]] bool learns_from(uint32_t fold, uint32_t other) const {
    return other != fold && other <= (ordered ? fold : count);
  }
  [[nodiscard]] RowVector<uint32_t> training_rows(uint32_t fold) const;
  [[nodiscard]] RowVector<uint32_t> held_out_rows(uint32_t fold) const;
  /// The fold to take first, second and so on, where not all are needed: in time, the latest first.
  [[nodiscard]] uint32_t in_turn(uint32_t turn) const { return ordered ? count + 1 - turn : turn; }
};

bool has_units(const Targets& targets);
bool has_times(const Targets& targets);

/// Parts the rows as the model will be used: by time or by unit if they have those, and else by
/// strata. There are at most `parts` parts, and no folds at all if there cannot be two.
Folds make_folds(const Targets& targets, uint32_t parts, int64_t seed);

/// The most stratified folds that there can be: the queries if there are any, else the rows.
uint32_t separable_units(const Targets& targets);

/// Rows go to the folds in turn, in the order of their labels, so that each fold has its fraction
/// of every class or range. Queries go whole, in a random order. Throws if they are too few.
Folds stratified_folds(const Targets& targets, uint32_t count, int64_t seed);

/// A unit's rows are in one fold, and the folds are as even in size and labels as that easily
/// allows. They are fewer than `count` if the units are.
Folds grouped_folds(const Targets& targets, uint32_t count, int64_t seed);

/// Cuts the rows into `count + 1` stretches of time, or fewer, as equal times stay together.
Folds ordered_folds(const Targets& targets, uint32_t count);

/// Throws unless `found` of these `things` are as many as that number of `folds` need.
void check_enough(size_t found, size_t needed, std::string_view things, uint32_t folds);

}  // namespace boostbin
