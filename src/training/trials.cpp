#include "training/trials.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <iterator>
#include <limits>

#include "base/stage_timer.hpp"
#include "metric/metric.hpp"
#include "objective/objective.hpp"
#include "training/hold_out.hpp"
#include "training/round_maker.hpp"
#include "training/target_statistics.hpp"

namespace boostbin {
namespace {

/// Deals the rows so that `used` parts hold at most about `most_rows`.
std::vector<uint32_t> deal_within(const Examples& examples, uint32_t used, uint32_t most_rows,
                                  int64_t seed) {
  const Dataset& data = examples.data;
  const uint64_t wanted = ((uint64_t{used} * data.bins.rows) + most_rows - 1) / most_rows;
  const uint64_t parts = std::clamp<uint64_t>(wanted, used, separable_units(data.targets));
  return deal_rows(data.targets, parts, seed);
}

Examples sample_of(const Examples& examples, uint32_t most_rows, int64_t seed) {
  return subset(examples, rows_in_parts(deal_within(examples, 1, most_rows, seed), 0, 0));
}

std::vector<Problem> make_folds(const Problem& problem, TrialSize size, int64_t seed) {
  std::vector<Problem> folds;
  if (problem.validation) {
    folds.push_back({problem.start, sample_of(problem.training, size.rows, seed),
                     sample_of(*problem.validation, size.rows, seed)});
    return folds;
  }
  constexpr uint32_t parts = Trials::fold_count;
  const std::vector<uint32_t> dealt =
      deal_within(problem.training, parts, size.rows / (parts - 1) * parts, seed);
  for (uint32_t fold = 0; fold < size.folds; ++fold) {
    std::vector<uint32_t> rows = rows_in_parts(dealt, 0, parts - 1);
    std::erase_if(rows, [&](uint32_t row) { return dealt[row] == fold; });
    folds.push_back({problem.start, subset(problem.training, rows),
                     subset(problem.training, rows_in_parts(dealt, fold, fold))});
  }
  return folds;
}

/// One fold in the course of a trial.
struct FoldRun {
  RoundMaker maker;
  Metric metric;

  FoldRun(const Parameters& parameters, const Problem& fold, Device& device)
      : maker(parameters, fold, device),
        metric(make_metrics(parameters.task, fold.validation.value().data.targets,
                            fold.start.schema.classes.size())
                   .front()) {}
};

/// A metric with no value on a fold, as AUC has none on one class, has none in any round.
double mean_loss(std::deque<FoldRun>& runs) {
  const StageTimer timer("metrics");
  double sum = 0;
  double count = 0;
  for (FoldRun& run : runs) {
    const double value = run.metric.evaluate(run.maker.scores(RowSet::validation));
    if (std::isnan(value)) continue;
    sum += run.metric.higher_is_better ? -value : value;
    count += 1;
  }
  return count > 0 ? sum / count : std::numeric_limits<double>::infinity();
}

}  // namespace

bool Trials::are_possible(const Problem& problem) {
  const Dataset& data = problem.training.data;
  constexpr uint32_t least_rows = 50;
  return problem.validation ||
         (data.bins.rows >= least_rows && separable_units(data.targets) >= fold_count);
}

Trials::Trials(const Parameters& parameters, const Problem& problem, TrialSize size, Device& device)
    : device_(device), folds_(make_folds(problem, size, *parameters.boosting.seed)) {
  for (Problem& fold : folds_) {
    // Judged without its class weights, a weighted model would only seem to get worse.
    for (Examples* examples : {&fold.training, &fold.validation.value()}) {
      apply_class_weights(parameters.task, fold.start.schema.classes, examples->data.targets);
    }
    add_target_statistics(parameters, fold, device);
  }
}

TrialResult Trials::run(const Parameters& parameters) const {
  std::deque<FoldRun> runs;
  for (const Problem& fold : folds_) runs.emplace_back(parameters, fold, device_);
  const size_t last = *parameters.boosting.rounds;
  // A forest's scores mean nothing until all its trees are in.
  const size_t first_judged = *parameters.boosting.booster == Booster::forest ? last : 1;
  TrialResult best{std::numeric_limits<double>::infinity(), first_judged};
  for (size_t round = 1; round <= last; ++round) {
    for (FoldRun& run : runs) run.maker.grow_round();
    if (round < first_judged) continue;
    if (const double loss = mean_loss(runs); loss < best.loss) best = {loss, round};
    const size_t patience = 15 + (best.rounds / 5);
    if (round >= best.rounds + patience) break;
  }
  return best;
}

}  // namespace boostbin
