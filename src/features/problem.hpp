#pragma once

#include <optional>
#include <span>

#include "binning/bin_matrix.hpp"
#include "model/model.hpp"

namespace boostbin {

/// Rows to learn from or to watch.
struct Examples {
  Dataset data;
  /// Where boosting starts, output by output. Empty to start from the intercepts and offsets.
  RowVector<double> margins;

  /// `margins`, or else each intercept plus the offsets.
  [[nodiscard]] RowVector<double> starting_margins(std::span<const double> intercepts) const;
};

/// All that boosting needs besides its settings.
struct Problem {
  /// The model to add trees to. Its intercepts are fitted if it has none.
  Model start;
  Examples training;
  std::optional<Examples> validation;
};

}  // namespace boostbin
