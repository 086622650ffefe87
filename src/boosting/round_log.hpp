#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "boosting/boosting_run.hpp"
#include "metric/metric.hpp"
#include "runtime/progress_bar.hpp"

namespace boostbin {

/// Tells the user how boosting is going: by a bar on a terminal, and else by a line now and then.
class RoundLog {
 public:
  /// `metrics` are those of the validation rows, if any. The rounds are those after `first`, up to
  /// `last`. The arguments outlive the log.
  RoundLog(const TaskParameters& task, const Problem& problem, std::span<const Metric> metrics,
           size_t first, size_t last)
      : task_(task),
        problem_(problem),
        metrics_(metrics),
        first_(first),
        last_(last),
        // It works out metrics when the clock says so, and other ranks would not join in.
        bar_(problem.training.data.targets.cluster().is_alone()) {}

  void report(BoostingRun& run);

 private:
  std::string line(BoostingRun& run) const;
  std::string training_loss(BoostingRun& run);

  const TaskParameters& task_;
  const Problem& problem_;
  std::span<const Metric> metrics_;
  size_t first_;
  size_t last_;
  ProgressBar bar_;
  /// Made when the bar first needs them.
  std::vector<Metric> training_metrics_;
};

}  // namespace boostbin
