#pragma once

// One set of settings, measured on more and more folds, so that a poor one can be given up early.

#include <cstddef>
#include <deque>
#include <functional>
#include <vector>

#include "boosting/boosting_run.hpp"
#include "selection/study.hpp"

namespace boostbin {

class TrialRun {
 public:
  /// With `finds_rounds`, the trial also finds the number of rounds, up to those of `parameters`,
  /// that is best for its folds together. Otherwise it trains exactly as `cv` does.
  /// `may_go_on` is asked between rounds in the first case, and between folds in both.
  TrialRun(const Study& study, Parameters parameters, bool finds_rounds,
           std::function<bool()> may_go_on);

  /// Returns false if it was told to stop, which leaves the trial of no use.
  bool add_fold();

  /// The mean of the first metric over the folds so far. NaN while it has had no value.
  [[nodiscard]] double value() const { return value_; }
  /// The settings that gave that value. Automatic choices are those of the latest fold.
  [[nodiscard]] const Parameters& settings() const { return settings_; }

 private:
  /// A fold that can be boosted further, and its metric after each round so far.
  struct Curve {
    Curve(const Study& study, const Parameters& parameters, uint32_t fold);
    double value_after(size_t rounds);

    Problem problem;
    BoostingRun maker;
    Metric metric;
    std::vector<double> values;
  };

  bool follow_curves();

  const Study& study_;
  Parameters parameters_;
  bool finds_rounds_;
  std::function<bool()> may_go_on_;
  /// One for each fold so far.
  std::vector<double> values_;
  std::deque<Curve> curves_;
  Parameters settings_;
  double value_ = 0;
};

}  // namespace boostbin
