#pragma once

// The ways to part rows for cross-validation. Each throws `DataError` if the rows are too few.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/targets.hpp"

namespace boostbin {

struct Folds {
  uint32_t count = 0;
  /// Folds are counted from 1. Time-ordered folds need rows before the first, and those have 0.
  RowVector<uint32_t> of_row;
  /// Whether a fold is learned only from the folds before it.
  bool ordered = false;

  [[nodiscard]] RowVector<uint32_t> training_rows(uint32_t fold) const;
  [[nodiscard]] RowVector<uint32_t> held_out_rows(uint32_t fold) const;
};

/// Each fold gets its share of every class, or of every range of a numeric label. Where there are
/// queries it gets its share of those instead.
Folds stratified_folds(const Targets& targets, bool has_classes, uint32_t count, int64_t seed);

/// Rows of one name share a fold, and the folds are as even in size as that easily allows.
Folds grouped_folds(const Targets& targets, std::span<const std::string> names, uint32_t count,
                    int64_t seed);

/// Cuts the rows into `count + 1` stretches of time. Equal times stay together, and a query has
/// the time of its earliest row.
Folds ordered_folds(const Targets& targets, std::vector<double> times, uint32_t count);

}  // namespace boostbin
