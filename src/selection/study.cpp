#include "selection/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "boostbin/error.hpp"
#include "config/settings.hpp"
#include "folds/stratified.hpp"
#include "runtime/log.hpp"
#include "text/cells.hpp"
#include "training/open_device.hpp"
#include "training/train.hpp"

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

}  // namespace

Study::Study(Parameters parameters, const Folding& folding, const Names& keep)
    : parameters_(std::move(parameters)) {
  parameters_.data = or_standard_input(*parameters_.data);
  validate(parameters_);
  check_folding(folding);
  if (!parameters_.machine.memory_limit->empty()) {
    throw UsageError("memory_limit cannot be kept by cv or tune",
                     "leave out --memory-limit, and give them a sample of the rows");
  }
  if (!parameters_.valid->empty()) log::info("valid is not read: the folds take its place");
  parameters_.valid = Names{};
  device_ = open_device(*parameters_.machine.device);

  for (const std::string& name : keep) side_.push_back({name, "--keep"});
  if (!folding.group_column.empty()) side_.push_back({folding.group_column, "--fold-by"});
  if (!folding.time_column.empty()) side_.push_back({folding.time_column, "--time", true});
  table_ = load_and_resolve(parameters_, *device_, side_);
  make_folds(folding);
  side_.resize(keep.size());
  warn_of_rare_classes();
  first_metric_ = metrics_of(table_.training.data.targets).front();
}

void Study::make_folds(const Folding& folding) {
  const Targets& targets = table_.training.data.targets;
  const int64_t seed = *parameters_.boosting.seed;
  if (!folding.group_column.empty()) {
    folds_ = grouped_folds(targets, side_.back().texts, folding.folds, seed);
  } else if (!folding.time_column.empty()) {
    folds_ = ordered_folds(targets, std::move(side_.back().times), folding.folds);
  } else if (folding.in_order) {
    std::vector<double> places(targets.labels.size());
    std::iota(places.begin(), places.end(), 0);
    folds_ = ordered_folds(targets, std::move(places), folding.folds);
  } else {
    folds_ = stratified_folds(targets, !start().schema.classes.empty(), folding.folds, seed);
  }
}

/// Such a class gets almost no chance, which can make up most of a fold's log loss.
void Study::warn_of_rare_classes() const {
  const Names& classes = start().schema.classes;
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

Problem Study::problem_of(uint32_t fold) const {
  return {table_.start, subset(table_.training, folds_.training_rows(fold)),
          subset(table_.training, folds_.held_out_rows(fold))};
}

std::vector<Metric> Study::metrics_of(const Targets& targets) const {
  return make_metrics(parameters_.task, targets, start().schema.classes.size());
}

ScoredFold Study::score(const Parameters& parameters, uint32_t fold) const {
  Problem problem = problem_of(fold);
  Examples held_out = *std::exchange(problem.validation, {});
  const Targets targets = held_out.data.targets;
  Scored scored = learn_and_score(parameters, std::move(problem), std::move(held_out), *device_);
  FoldResult result{.rows = targets.labels.size(), .rounds = scored.rounds};
  for (const Metric& metric : metrics_of(targets)) {
    result.metrics.push_back({metric.name, metric.evaluate(scored.margins)});
  }
  return {std::move(scored), std::move(result)};
}

double mean_of_known(std::span<const double> values) {
  double sum = 0;
  double count = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    sum += value;
    count += 1;
  }
  return count > 0 ? sum / count : std::nan("");
}

}  // namespace boostbin
