#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "binning/bin_matrix.hpp"
#include "folds/folds.hpp"
#include "model/model.hpp"

namespace boostbin {

/// Rows to learn from or to watch.
struct Examples {
  Dataset data;
  /// Where boosting starts, output by output. Empty to start from the intercepts and offsets.
  RowVector<double> margins;

  /// `margins`, or else each intercept plus the offsets.
  [[nodiscard]] RowVector<double> starting_margins(std::span<const double> intercepts) const;
  /// Collective: each rank chooses among its own rows.
  [[nodiscard]] Examples subset(std::span<const uint32_t> rows) const;
};

/// All that boosting needs besides its settings.
struct Problem {
  /// The model to add trees to. Its intercepts are fitted if it has none.
  Model start;
  Examples training;
  std::optional<Examples> validation;
  /// The first so many lookups may hold the labels of these very rows, so no new tree reads them.
  size_t retired_lookups = 0;

  /// Collective. The features that new trees may split, rising.
  [[nodiscard]] std::vector<uint32_t> offered_features() const;
  /// Copies of the training rows: the fold's own as validation rows, and those it is learned from.
  [[nodiscard]] Problem fold(const Folds& folds, uint32_t number) const;
};

}  // namespace boostbin
