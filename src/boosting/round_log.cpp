#include "boosting/round_log.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace boostbin {
namespace {

std::string metric_text(const Metric& metric, RowSet rows, BoostingRun& run) {
  const StageTimer timer("metrics");
  return fmt::format("  {} {} {:.6g}", rows == RowSet::training ? "train" : "valid", metric.name,
                     metric.evaluate(run.margins(rows)));
}

}  // namespace

void RoundLog::report(BoostingRun& run) {
  const size_t round = run.model().rounds();
  const size_t every = std::clamp<size_t>(last_ / 10, 1, 100);
  const log::Level level = round % every == 0 ? bar_.line_level() : log::Level::detail;
  if (log::enabled(level)) log::write(level, line(run));
  bar_.show(static_cast<double>(round - first_) / static_cast<double>(last_ - first_),
            [&] { return line(run) + (metrics_.empty() ? training_loss(run) : ""); });
}

std::string RoundLog::line(BoostingRun& run) const {
  std::string text = fmt::format("round {}/{}", run.model().rounds(), last_);
  for (const Metric& metric : metrics_) text += metric_text(metric, RowSet::validation, run);
  return text;
}

std::string RoundLog::training_loss(BoostingRun& run) {
  if (training_metrics_.empty()) {
    training_metrics_ =
        make_metrics(task_, problem_.training.data.targets, problem_.start.schema.classes.size());
  }
  return metric_text(training_metrics_.front(), RowSet::training, run);
}

}  // namespace boostbin
