#pragma once

// The gradients before any tree is grown. They say how each label differs from what is expected of
// it, in one form for every objective, with offsets and truncated weights already counted.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "boostbin/parameters.hpp"
#include "features/problem.hpp"
#include "objective/gradient.hpp"
#include "objective/objective.hpp"

namespace boostbin {

/// Every call is collective. The problem outlives it.
class FirstGradients {
 public:
  FirstGradients(const TaskParameters& task, const Problem& problem);

  /// For each output, the weighted gradient of each training row.
  [[nodiscard]] const std::vector<RowVector<Gradient>>& outputs() const { return gradients_; }

  /// Whether the gradients say only which way to step, as for a quantile.
  [[nodiscard]] bool needs_refit() const { return objective_ != nullptr; }
  /// If so, the best step for the rows of each of `count` leaves, or 0 if it has none.
  [[nodiscard]] std::vector<double> best_steps(size_t output, std::span<const uint32_t> leaves,
                                               size_t count) const;

 private:
  /// Null unless some weights were truncated.
  std::unique_ptr<Targets> truncated_;
  std::unique_ptr<Objective> objective_;
  RowVector<double> margins_;
  std::vector<RowVector<Gradient>> gradients_;
};

}  // namespace boostbin
