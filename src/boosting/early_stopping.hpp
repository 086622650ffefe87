#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <utility>

#include "metric/metric.hpp"

namespace boostbin {

/// A value of `metric`, signed so that lower is better.
inline double as_loss(const Metric& metric, double value) {
  return metric.higher_is_better ? -value : value;
}

/// A stopping rule: how many rounds to wait, after the best so far, for a better one.
using Patience = std::function<size_t(size_t best_round)>;

/// Remembers the round of least loss, and says when to give up on a better.
class EarlyStopping {
 public:
  explicit EarlyStopping(Patience patience) : patience_(std::move(patience)) {}

  /// Returns whether this round is the best so far. A loss that has never had a value cannot pick a
  /// round, so it keeps the latest.
  bool observe(size_t round, double loss) {
    latest_round_ = round;
    if (!std::isnan(least_loss_) && !(loss < least_loss_)) return false;
    least_loss_ = loss;
    best_round_ = round;
    return true;
  }

  [[nodiscard]] bool is_over() const {
    return latest_round_ - best_round_ >= patience_(best_round_);
  }
  [[nodiscard]] size_t best_round() const { return best_round_; }
  [[nodiscard]] size_t latest_round() const { return latest_round_; }

 private:
  Patience patience_;
  size_t latest_round_ = 0;
  size_t best_round_ = 0;
  double least_loss_ = std::nan("");
};

}  // namespace boostbin
