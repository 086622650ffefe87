#include "automatic/trials.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <span>

#include "automatic/moving_rows.hpp"
#include "boosting/boosting_run.hpp"
#include "features/target_encoding.hpp"
#include "folds/stratified.hpp"
#include "metric/metric.hpp"
#include "objective/objective.hpp"
#include "runtime/parallel.hpp"
#include "runtime/stage_timer.hpp"

namespace boostbin {
namespace {

constexpr uint32_t fold_count = 4;

/// The rows that a trial can afford: fewer as each has more cells to add up in a round.
uint64_t affordable_rows(const Dataset& data, size_t outputs) {
  constexpr uint64_t cells_each_round = 8'000'000;
  const uint64_t dense = std::ranges::count(data.bins.features(), false, &FeatureBins::sparse);
  const uint64_t entries = data.targets.cluster().allreduce_sum(data.bins.sparse.entries.size());
  const uint64_t cells = outputs * (1 + dense + (entries / data.targets.all_rows()));
  return std::clamp<uint64_t>(cells_each_round / cells, 60'000, 300'000);
}

/// One fold of a large table is judged by as many rows as all the folds of a small one.
uint32_t affordable_folds(const Dataset& data, size_t outputs) {
  const uint64_t size =
      data.targets.all_rows() * outputs * std::max<size_t>(data.bins.columns.size() / 100, 1);
  if (size <= 12'000) return fold_count;
  return size <= 100'000 ? 2 : 1;
}

std::vector<Problem> make_folds(const Problem& problem, size_t outputs, int64_t seed) {
  const Dataset& data = problem.training.data;
  // The rows are dealt into parts of an affordable size, and the first few parts are used.
  const uint64_t most_rows = affordable_rows(data, outputs);
  const uint64_t wanted =
      ((uint64_t{fold_count} * data.targets.all_rows()) + most_rows - 1) / most_rows;
  const uint64_t parts = std::clamp<uint64_t>(wanted, fold_count, separable_units(data.targets));
  const RowVector<uint32_t> fold_of_row = assign_stratified_folds(data.targets, parts, seed);

  std::vector<Problem> folds;
  for (uint32_t fold = 0; fold < affordable_folds(data, outputs); ++fold) {
    RowVector<uint32_t> rows = rows_in_parts(fold_of_row, 0, fold_count - 1);
    std::erase_if(rows, [&](uint32_t row) { return fold_of_row[row] == fold; });
    folds.push_back(
        {problem.start, on_every_rank(subset(problem.training, rows)),
         on_every_rank(subset(problem.training, rows_in_parts(fold_of_row, fold, fold)))});
  }
  return folds;
}

/// One fold in the course of a trial.
struct FoldRun {
  BoostingRun maker;
  Metric metric;
  double loss = 0;

  FoldRun(const Parameters& parameters, const Problem& fold, Device& device)
      : maker(parameters, fold, device) {
    // A metric of the user's, such as accuracy, may move in steps too coarse to steer by.
    TaskParameters task = parameters.task;
    task.metric = Names();
    const Targets& targets = fold.validation.value().data.targets;
    metric = make_metrics(task, targets, fold.start.schema.classes.size()).front();
  }

  void advance() {
    maker.step();
    maker.forget_round();
    const StageTimer timer("metrics");
    const double value = metric.evaluate(maker.scores(RowSet::validation));
    loss = metric.higher_is_better ? -value : value;
  }
};

/// Leaves out a fold on which the metric has no value, as concordance has none without an event.
double mean_loss(const std::deque<FoldRun>& runs) {
  double sum = 0;
  double count = 0;
  for (const FoldRun& run : runs) {
    if (std::isnan(run.loss)) continue;
    sum += run.loss;
    count += 1;
  }
  return count > 0 ? sum / count : std::numeric_limits<double>::infinity();
}

/// The floor of a curve of losses is flat and its lowest point is chance, so this takes its middle.
TrialResult read_losses(std::span<const double> losses, bool ran_out) {
  const double least = std::ranges::min(losses);
  if (!std::isfinite(least)) return {least};
  const double floor = least + (0.003 * std::min(losses.front() - least, std::abs(least)));
  const auto is_on_floor = [&](double loss) { return loss <= floor; };
  const auto first = std::ranges::find_if(losses, is_on_floor) - losses.begin() + 1;
  const auto last = losses.rend() - std::find_if(losses.rbegin(), losses.rend(), is_on_floor);
  double rounds = std::sqrt(static_cast<double>(first) * static_cast<double>(last));
  if (ran_out && least > 0) {
    // Up to twice the rounds, if the second half of the trial still took a twentieth off the loss.
    rounds *= 1 + std::min(20 * ((losses[losses.size() / 2] / least) - 1), 1.0);
  }
  return {least, rounds};
}

}  // namespace

bool Trials::are_possible(const Problem& problem) {
  constexpr uint32_t least_rows = 50;
  const Dataset& data = problem.training.data;
  return data.targets.all_rows() >= least_rows && separable_units(data.targets) >= fold_count;
}

Trials::Trials(const Parameters& parameters, const Problem& problem, size_t outputs, Device& device)
    : device_(&device), folds_(make_folds(problem, outputs, *parameters.boosting.seed)) {
  for (Problem& fold : folds_) {
    // Judged without its class weights, a weighted model would only seem to get worse.
    for (Examples* examples : {&fold.training, &fold.validation.value()}) {
      apply_class_weights(parameters.task, fold.start.schema.classes, examples->data.targets);
    }
    add_target_encodings(parameters, fold, device);
  }
}

uint32_t Trials::rows() const {
  const Problem& fold = folds_.front();
  return fold.training.data.bins.rows + fold.validation.value().data.bins.rows;
}

TrialResult Trials::run(const Parameters& parameters) const {
  std::deque<FoldRun> runs;
  for (const Problem& fold : folds_) runs.emplace_back(parameters, fold, *device_);
  // There are several folds only of a table too small for threads to share one tree well.
  const size_t each_task = device_->allows_parallel_backends() ? 1 : runs.size();
  const size_t most_rounds = *parameters.boosting.rounds;
  std::vector<double> losses;
  for (size_t best = 0; losses.size() < std::min(most_rounds, best + 16 + (best / 4));) {
    parallel_ranges(runs.size(), each_task, [&](size_t begin, size_t end) {
      for (size_t fold = begin; fold < end; ++fold) runs[fold].advance();
    });
    losses.push_back(mean_loss(runs));
    if (losses.back() < losses[best]) best = losses.size() - 1;
  }
  return read_losses(losses, losses.size() == most_rounds);
}

}  // namespace boostbin
