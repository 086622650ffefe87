#pragma once

// Rolling-origin evaluation (Tashman 2000): each fold of time is learned from earlier rows, less a
// gap before it and within a window.

#include <cstdint>
#include <limits>
#include <utility>

#include "boostbin/select.hpp"
#include "folds/folds.hpp"

namespace boostbin {

struct Backtest {
  double gap = 0;
  double window = std::numeric_limits<double>::infinity();

  /// Those of the fold's training rows that are within reach. Throws `DataError` if none is.
  [[nodiscard]] RowVector<uint32_t> training_rows(const Folds& folds, uint32_t fold,
                                                  const RowVector<double>& times) const;
};

/// Throws `UsageError` unless the lengths have a unit for dates, and none for other times.
Backtest parse_backtest(const Folding& folding, bool times_are_dates);

/// The first and the last time of a fold's own rows.
std::pair<double, double> period_of(const Folds& folds, uint32_t fold,
                                    const RowVector<double>& times);

}  // namespace boostbin
