#include "automatic/trials.hpp"

#include <algorithm>
#include <cmath>
#include <exception>

#include "automatic/sampling.hpp"
#include "automatic/tree_size.hpp"
#include "base/portable_math.hpp"
#include "boosting/fold_runner.hpp"
#include "config/settings.hpp"
#include "runtime/log.hpp"
#include "runtime/pager.hpp"
#include "runtime/parallel.hpp"

namespace boostbin {
namespace {

struct SearchIsLate : std::exception {};

/// One fold of a large table is judged by as many rows as all the folds of a small one. Stretches
/// of time differ more than random folds do, so more of them are needed.
uint32_t affordable_turns(const Problem& problem, const GradientScale& scale,
                          const Allowance& allowance) {
  const Targets& targets = problem.training.data.targets;
  const size_t width = std::max<size_t>(problem.start.schema.first_word() / 100, 1);
  const auto size = static_cast<double>(targets.all_rows() * scale.outputs * width);
  if (scale.is_scarce() || size <= allowance.rows_for_all_folds) return trial_fold_count;
  return (size <= 8 * allowance.rows_for_all_folds ? 2 : 1) * (has_times(targets) ? 2 : 1);
}

/// Whether nearly all the `later` rows lie at or past an end of the `earlier` rows' range.
bool lies_beyond(const BinMatrix& earlier, const BinMatrix& later, size_t feature) {
  const FeatureBins& bins = earlier.features()[feature];
  // A year or a version has too few values to crowd anything out.
  constexpr uint32_t least_bins = 16;
  if (bins.sparse || bins.categorical || bins.count < least_bins) return false;
  Bin lowest = bins.missing();
  Bin highest = 0;
  for (uint32_t row = 0; row < earlier.rows; ++row) {
    const Bin bin = earlier.columns[feature].at(row);
    lowest = std::min(lowest, bin);
    if (bin != bins.missing()) highest = std::max(highest, bin);
  }
  uint32_t above = 0;
  uint32_t below = 0;
  for (uint32_t row = 0; row < later.rows; ++row) {
    const Bin bin = later.columns[feature].at(row);
    above += bin >= highest && bin != bins.missing() ? 1 : 0;
    below += bin <= lowest ? 1 : 0;
  }
  return lowest < highest && std::max(above, below) >= 0.95 * later.rows;
}

/// The floor of a curve of losses is flat and its lowest point is chance, so this takes its middle.
double suitable_rounds(std::span<const double> losses, bool ran_out) {
  const double least = std::ranges::min(losses);
  if (!std::isfinite(least)) return 1;
  const double floor = least + (0.003 * std::min(losses.front() - least, std::abs(least)));
  const auto is_on_floor = [&](double loss) { return loss <= floor; };
  const auto first = std::ranges::find_if(losses, is_on_floor) - losses.begin() + 1;
  const auto last = losses.rend() - std::find_if(losses.rbegin(), losses.rend(), is_on_floor);
  double rounds = std::sqrt(static_cast<double>(first) * static_cast<double>(last));
  if (ran_out && least > 0) {
    // Up to twice the rounds, if the second half of the trial still took a twentieth off the loss.
    rounds *= 1 + std::min(20 * ((losses[losses.size() / 2] / least) - 1), 1.0);
  }
  return rounds;
}

}  // namespace

double Trial::least_like_distance() const {
  constexpr double tolerance = 0.04;
  const auto like = std::ranges::find_if(
      losses, [&](double own) { return !(own > loss + (tolerance * std::abs(loss))); });
  return static_cast<double>(like - losses.begin()) * *plan.boosting.learning_rate;
}

bool Trials::are_possible(const Problem& problem) {
  constexpr uint32_t least_rows = 50;
  const Dataset& data = problem.training.data;
  return data.targets.all_rows() >= least_rows && separable_units(data.targets) >= trial_fold_count;
}

Trials::Trials(const Plan& plan, const Problem& problem, const GradientScale& scale,
               const Allowance& allowance, Device& device, Pacer& pacer)
    : problem_(problem),
      task_(plan.task),
      seed_(*plan.boosting.seed),
      is_rate_given_(plan.boosting.learning_rate.given()),
      outputs_(scale.outputs),
      allowance_(allowance),
      device_(device),
      pacer_(pacer),
      folds_(problem, outputs_, seed_, affordable_turns(problem, scale, allowance)),
      weights_(measure_weights(problem.training.data.targets)) {
  const Problem& fold = prepared(plan).front();
  rows_ = fold.training.data.bins.rows + fold.validation.value().data.bins.rows;
}

Targets Trials::judged(Targets held_out) const {
  weights_.truncate(held_out);
  // Judged without its class weights, a weighted model would only seem to get worse.
  apply_class_weights(task_, problem_.start.schema.classes, held_out);
  return held_out;
}

const std::deque<Problem>& Trials::prepared(const Plan& plan) {
  std::deque<Problem>& folds = prepared_[{*plan.tree.categories, plan.has_pairs}];
  Plan seeded = plan;
  seeded.boosting.seed = seed_;
  for (auto turn = static_cast<uint32_t>(folds.size()); turn < folds_.turns(); ++turn) {
    Problem& fold = folds.emplace_back(folds_.fold(turn));
    prepare(seeded, fold, device_);
    Targets& targets = fold.validation.value().data.targets;
    targets = judged(std::move(targets));
  }
  return folds;
}

Names Trials::growing_columns(const Plan& plan) {
  const Problem& latest = prepared(plan).front();
  const std::span<const Column> columns = latest.start.schema.inputs();
  Names names;
  for (size_t feature = 0; !latest.training.data.targets.times.empty() && feature < columns.size();
       ++feature) {
    if (lies_beyond(latest.training.data.bins, latest.validation.value().data.bins, feature)) {
      names.push_back(columns[feature].name);
    }
  }
  return names;
}

double Trials::work_of(const Trial& trial, size_t rounds) const {
  return static_cast<double>(folds_.turns() * rounds) * round_work(trial.plan, trial.shape);
}

Trial Trials::planned(const Plan& plan) {
  Trial trial{.plan = plan, .shape = shape_of(prepared(plan).front().training.data, outputs_)};
  // A metric of the user's, such as accuracy, may move in steps too coarse to steer by.
  trial.plan.task.metric = Names();
  trial.takes_long_steps = !is_rate_given_ && *plan.boosting.learning_rate == long_step_rate;
  TableShape all = trial.shape;
  all.rows = problem_.training.data.targets.all_rows();
  if (allowance_.is_sparing) thin_sample(trial.plan, all.rows);
  // No trial takes over half of the allowance, unless it would then say nothing.
  const double affordable = std::max(allowance_.search_work / (2 * work_of(trial, 1)), 80.0);
  double rounds = *plan.boosting.rounds;
  if (allowance_.is_sparing && leaves_are_open(plan.tree)) {
    // There the final run is short of work too, so each size of tree gets the same.
    Plan smallest = plan;
    choose_leaves(smallest.tree, tree_sizes[least_sparing_size]);
    thin_sample(smallest, all.rows);
    rounds *= std::clamp(round_work(smallest, all) / round_work(trial.plan, all), 0.4, 1.0);
  }
  trial.plan.boosting.rounds = static_cast<int>(std::min(rounds, affordable));
  return trial;
}

void Trials::boost(Trial& trial, const std::deque<Problem>& folds, bool shows_progress,
                   bool stops_early) const {
  const BoostingParameters& boosting = trial.plan.boosting;
  // There are several folds only of a table too small for threads to share one tree well.
  FoldRunner runner(trial.plan, device_, true);
  runner.keep_best_margins();
  for (const Problem& fold : folds) runner.add(fold);
  // A heavy row's pull is its weight times the square of its residual, which falls exponentially.
  const double head_start =
      weights_.has_heavy_rows() ? portable_log(double{weights_.heaviest} / weights_.cap) / 2 : 0;
  const auto wait = static_cast<size_t>(head_start / *boosting.learning_rate);
  const auto before_round = [&] {
    if (pacer_.is_search_late()) throw SearchIsLate();
    const double done = static_cast<double>(trials_.size()) +
                        (static_cast<double>(trial.rounds_run++) / *boosting.rounds);
    if (shows_progress) pacer_.show_search(done / static_cast<double>(5 + allowance_.variations));
  };
  try {
    const LearningCurve curve = runner.run(
        [&](size_t best) { return stops_early ? wait + 15 + ((best - 1) / 4) : SIZE_MAX; },
        before_round);
    trial.loss = std::ranges::min(curve.losses);
    trial.losses = curve.losses;
    trial.rounds = suitable_rounds(curve.losses, std::ssize(curve.losses) == *boosting.rounds);
  } catch (const SearchIsLate&) {
    return;
  }
  std::vector<RowVector<double>> margins(folds.size());
  for (size_t turn = 0; turn < folds.size(); ++turn) {
    margins[turn] = stops_early ? runner.take_best_margins(turn) : runner.last_margins(turn);
  }
  trial.margins = folds_.in_table_order(margins);
}

const Trial* Trials::keep(Trial trial) {
  pacer_.count_trial();
  Plan compared = trials_.empty() ? Plan() : trials_.front().plan;
  compared.boosting.rounds = *trial.plan.boosting.rounds;
  log::detail("auto: held-out loss {:.6g} near round {:.0f} with {}{}", trial.loss, trial.rounds,
              trial.plan.has_pairs ? "pairs; " : "", chosen_settings(trial.plan, compared));
  return &trials_.emplace_back(std::move(trial));
}

const Trial* Trials::run(const Plan& plan, double share) {
  const std::vector<const Trial*> done = run_all({&plan, 1}, share);
  return done.empty() ? nullptr : done.front();
}

const Trial* Trials::run_to_end(const Plan& plan) {
  if (!pacer_.allows_trial()) return nullptr;
  Trial trial = planned(plan);
  trial.plan.boosting.rounds = *plan.boosting.rounds;
  boost(trial, prepared(plan), true, false);
  return pacer_.allows_trial() ? keep(std::move(trial)) : nullptr;
}

std::vector<const Trial*> Trials::run_all(std::span<const Plan> plans, double share) {
  // Which ones run is settled first, so that it does not depend on their running side by side.
  std::vector<Trial> batch;
  double expected = work_;
  for (const Plan& plan : plans) {
    if (!pacer_.allows_trial()) break;
    Trial trial = planned(plan);
    if (!trials_.empty()) {
      const double work =
          work_of(trial, std::min<size_t>(trials_.back().rounds_run, *trial.plan.boosting.rounds));
      if (expected + work > share * allowance_.search_work) continue;
      expected += work;
    }
    batch.push_back(std::move(trial));
  }
  const bool is_side_by_side = !pacer_.may_cut() && device_.allows_parallel_backends() &&
                               Pager::active() == nullptr && folds_.turns() > 1 &&
                               worker_count() > folds_.turns() && batch.size() > folds_.turns();
  if (is_side_by_side) {
    parallel_for(batch.size(), [&](size_t index) {
      const Plan& plan = batch[index].plan;
      boost(batch[index], prepared_.at({*plan.tree.categories, plan.has_pairs}), index == 0);
    });
  }
  std::vector<const Trial*> done;
  for (Trial& trial : batch) {
    if (!pacer_.allows_trial()) break;
    if (!is_side_by_side) boost(trial, prepared(trial.plan), true);
    work_ += work_of(trial, trial.rounds_run);
    if (pacer_.allows_trial()) done.push_back(keep(std::move(trial)));
  }
  return done;
}

}  // namespace boostbin
