#include "selection/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "boostbin/error.hpp"
#include "config/settings.hpp"
#include "runtime/log.hpp"
#include "text/cells.hpp"
#include "training/fit.hpp"
#include "training/load.hpp"
#include "training/open_device.hpp"

namespace boostbin {
namespace {

void check_folding(const Folding& folding) {
  constexpr size_t most_folds = 10'000;
  if (folding.folds < 2 || folding.folds > most_folds) {
    throw UsageError(
        fmt::format("--folds: {} is out of range (2 to {})", folding.folds, most_folds));
  }
  const bool has_times = !folding.time_column.empty();
  if ((has_times && folding.in_order) ||
      ((has_times || folding.in_order) && !folding.group_column.empty())) {
    throw UsageError("--fold-by, --time and --in-order each settle the folds", "keep one of them");
  }
}

/// Stratifying by the exact order of a numeric label would leave nothing for the seed to decide.
RowVector<double> label_ranges(RowVector<double> labels) {
  constexpr size_t ranges = 20;
  RowVector<double> sorted = labels;
  std::ranges::sort(sorted);
  for (double& label : labels) {
    const size_t below = std::ranges::lower_bound(sorted, label) - sorted.begin();
    const size_t range = below * ranges / sorted.size();
    label = static_cast<double>(range);
  }
  return labels;
}

}  // namespace

Study::Study(Parameters parameters, const Folding& folding, const Names& keep) {
  parameters.data = or_standard_input(*parameters.data);
  validate(parameters);
  check_folding(folding);
  if (!parameters.machine.memory_limit->empty()) {
    throw UsageError("memory_limit cannot be kept by cv or tune",
                     "leave out --memory-limit, and give them a sample of the rows");
  }
  if (!parameters.valid->empty()) log::info("valid is not read: the folds take its place");
  parameters.valid = Names{};
  device_ = open_device(*parameters.machine.device);

  for (const std::string& name : keep) side_.push_back({name, "--keep"});
  if (!folding.group_column.empty()) side_.push_back({folding.group_column, "--fold-by"});
  if (!folding.time_column.empty()) side_.push_back({folding.time_column, "--time", true});
  Loaded loaded = Loader{.device = *device_, .side = side_}.load(parameters);
  plan_ = std::move(loaded.plan);
  table_ = std::move(loaded.problem);
  folds_ = make_folds(folding);
  side_.resize(keep.size());
  warn_of_rare_classes();
  metric_ = metrics_of(plan_, table_).front();
}

Folds Study::make_folds(const Folding& folding) {
  const Targets& targets = table_.training.data.targets;
  const int64_t seed = *plan_.boosting.seed;
  if (!folding.group_column.empty()) {
    return grouped_folds(targets, side_.back().texts, folding.folds, seed);
  }
  if (!folding.time_column.empty()) {
    return ordered_folds(targets, std::move(side_.back().times), folding.folds);
  }
  if (folding.in_order) {
    std::vector<double> places(targets.labels.size());
    std::iota(places.begin(), places.end(), 0);
    return ordered_folds(targets, std::move(places), folding.folds);
  }
  if (table_.start.task().has_classes()) return stratified_folds(targets, folding.folds, seed);
  return stratified_folds(
      {.labels = label_ranges(targets.labels), .groups = targets.groups, .events = targets.events},
      folding.folds, seed);
}

/// Such a class gets almost no chance, which can make up most of a fold's log loss.
void Study::warn_of_rare_classes() const {
  const Names& classes = table_.start.schema.classes;
  if (classes.empty()) return;
  const RowVector<double>& labels = table_.training.data.targets.labels;
  // The first and the last fold that each class lies in.
  std::vector<std::pair<uint32_t, uint32_t>> spans(classes.size(), {UINT32_MAX, 0});
  for (size_t row = 0; row < labels.size(); ++row) {
    auto& [first, last] = spans[static_cast<size_t>(labels[row])];
    first = std::min(first, folds_.of_row[row]);
    last = std::max(last, folds_.of_row[row]);
  }
  for (size_t index = 0; index < classes.size(); ++index) {
    const auto [first, last] = spans[index];
    if (first > last || (folds_.ordered ? first == 0 : first < last)) continue;
    log::warning("class {} is in fold {}, but in none of the rows that it is learned from",
                 shown(classes[index]), first);
  }
}

ScoredFold Study::score(const Plan& plan, uint32_t fold) const {
  Problem problem = table_.fold(folds_, fold);
  Examples held_out = std::exchange(problem.validation, {}).value();
  const Targets targets = held_out.data.targets;
  Fitted fitted = fit(plan, std::move(problem), *device_, Run::trial);
  ScoredFold scored{fitted.plan, {.rows = targets.labels.size(), .rounds = fitted.model.rounds()}};
  scored.margins = margins_on(std::move(fitted), std::move(held_out), *device_);
  for (const Metric& metric :
       make_metrics(plan.task, targets, table_.start.schema.classes.size())) {
    scored.result.metrics.push_back({metric.name, metric.evaluate(scored.margins)});
  }
  return scored;
}

}  // namespace boostbin
