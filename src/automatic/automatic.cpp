#include "automatic/automatic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "automatic/trials.hpp"
#include "automatic/two_digits.hpp"
#include "features/first_gradients.hpp"
#include "features/target_encoding.hpp"
#include "folds/folds.hpp"
#include "runtime/log.hpp"
#include "task/traits.hpp"
#include "text/names.hpp"

namespace boostbin {
namespace {

/// Trials go fast; the final run covers the same ground in smaller steps.
constexpr double trial_rate = 0.15;
constexpr int most_trial_rounds = 400;
constexpr int forest_rounds = 300;
/// With fewer effective rows, trials differ mostly by chance.
constexpr double scarce_rows = 400;
/// A trial whose best round comes sooner than this, in rounds times rate, has stopped at once.
constexpr double least_distance = 0.5;
constexpr std::array tree_sizes{2, 4, 10, 24, 64, 160, 400, 1000};

struct GradientScale {
  size_t outputs = 0;
  /// The hessian of the fewest rows that say anything: one row if gradients are all of a size, and
  /// more if a few outweigh the rest, as with rare events. It follows weights and units.
  double unit = 1;
  /// How many independent rows with gradients of one size would say as much as these do. With rare
  /// events it is four for each.
  double effective_rows = 0;
};

/// How many rows say only what one does, as their unit's gradients agree: the design effect (Kish
/// 1965). Past a few, it measures how far whole units differ, which is no reason to learn less.
double design_effect(const Targets& targets, const std::vector<RowVector<Gradient>>& gradients,
                     double squares) {
  if (!has_units(targets)) return 1;
  double unit_squares = 0;
  for (const RowVector<Gradient>& output : gradients) {
    // Units that share a sum add nothing to its square, on average.
    std::vector<double> sums(size_t{1} << 16);
    targets.cluster().in_row_order(sums, [&] {
      for (size_t row = 0; row < output.size(); ++row) {
        sums[targets.units[row] % sums.size()] += output[row].first;
      }
    });
    for (const double sum : sums) unit_squares += sum * sum;
  }
  return std::clamp(unit_squares / squares, 1.0, 10.0);
}

GradientScale measure_gradients(const TaskParameters& task, const Problem& problem) {
  const Targets& targets = problem.training.data.targets;
  const FirstGradients first_gradients(task, problem);
  const std::vector<RowVector<Gradient>>& gradients = first_gradients.outputs();
  std::vector<double> sums(3);
  for (const RowVector<Gradient>& output : gradients) {
    targets.cluster().in_row_order(sums, [&] {
      for (const auto [first, second] : output) {
        sums[0] += std::abs(first);
        sums[1] += double{first} * first;
        sums[2] += second;
      }
    });
  }
  const auto [size, square, hessian] = std::array{sums[0], sums[1], sums[2]};
  const double rows = targets.all_rows();
  const double count = rows * static_cast<double>(gradients.size());
  if (size == 0 || hessian == 0 || !std::isfinite(size + hessian))
    return {gradients.size(), 1, rows};
  const double rows_each =
      design_effect(targets, gradients, square) * count * square / (size * size);
  const double unevenness = std::min(rows_each, std::max(rows / 100, 1.0));
  return {gradients.size(), unevenness * hessian / count, rows / rows_each};
}

void choose_sampling(SamplingParameters& sampling, const Dataset& data) {
  const uint32_t rows = data.targets.all_rows();
  constexpr uint32_t least_rows = 200;
  // A fraction given by itself means the even draw that it means elsewhere.
  if (rows >= least_rows && !sampling.subsample.given()) {
    sampling.sampling.suggest(Sampling::gradient);
    const double fraction = std::clamp(200'000.0 / rows, 0.2, 0.5);
    sampling.subsample.suggest(*sampling.sampling == Sampling::gradient ? two_digits(fraction)
                                                                        : 0.8);
  }
  if (sampling.colsample_tree.given() || sampling.colsample_level.given()) return;
  const auto columns = static_cast<double>(std::max<size_t>(data.varying_features().size(), 1));
  sampling.colsample_node.suggest(two_digits(std::clamp(1.7 / std::sqrt(columns), 0.35, 1.0)));
}

bool leaves_are_open(const TreeParameters& tree) {
  return !tree.max_leaves.given() && (!tree.max_depth.given() || *tree.max_depth == 0);
}

void choose_leaves(TreeParameters& tree, int leaves) {
  if (!leaves_are_open(tree)) return;
  tree.max_leaves.suggest(leaves);
  tree.growth.suggest(Growth::leaf);
  tree.max_depth.suggest(0);
}

/// The place in `tree_sizes` to start from: about a sixth of the root of the rows.
size_t likely_size(double rows) {
  const double leaves = std::sqrt(rows) / 6;
  return std::ranges::lower_bound(tree_sizes.begin() + 1, tree_sizes.end() - 1, leaves) -
         tree_sizes.begin();
}

/// Changes one setting at a time, and keeps each change that lowers the held-out loss.
class SettingsSearch {
 public:
  SettingsSearch(Plan plan, const Problem& problem, const GradientScale& scale, Device& device)
      : best_(std::move(plan)),
        trials_(best_, problem, scale.outputs, scale.effective_rows < scarce_rows, device) {
    const bool is_scarce = scale.effective_rows < scarce_rows;
    const double least_rate =
        best_.boosting.learning_rate.given() ? *best_.boosting.learning_rate : 0;
    best_.boosting.learning_rate = std::max(least_rate, trial_rate);
    best_.boosting.rounds = most_trial_rounds;
    const size_t start = likely_size(is_scarce ? scale.effective_rows : trials_.rows());
    choose_leaves(best_.tree, tree_sizes[start]);
    result_ = run(trials_, best_);
    try_without_growing_columns();
    slow_down_if_short(least_rate);
    if (splitting_may_do(problem)) try_splitting(problem, scale.outputs, is_scarce, device);
    if (!leaves_are_open(best_.tree)) return;
    const bool stopped_at_once = distance() < least_distance;
    find_tree_size(start);
    const double judged =
        scale.effective_rows * trials_.rows() / problem.training.data.targets.all_rows();
    if (judged < scarce_rows || stopped_at_once) prefer_small_trees(judged);
  }

  [[nodiscard]] const TreeParameters& tree() const { return best_.tree; }
  [[nodiscard]] uint32_t rows() const { return trials_.rows(); }
  [[nodiscard]] double head_start() const { return trials_.head_start(); }

  /// Rounds times rate, which is about the same at any small rate.
  [[nodiscard]] double distance() const { return result_.rounds * *best_.boosting.learning_rate; }

 private:
  static TrialResult run(const Trials& trials, const Plan& plan) {
    const TrialResult result = trials.run(plan);
    log::detail(
        "auto: with max_leaves {} and categories {}, held-out loss {:.6g} near round {:.0f}",
        *plan.tree.max_leaves, *plan.tree.categories == Categories::target ? "target" : "split",
        result.loss, result.rounds);
    return result;
  }

  bool keep_if_better(const Trials& trials, const Plan& candidate) {
    const TrialResult result = run(trials, candidate);
    if (result.loss >= result_.loss) return false;
    best_ = candidate;
    result_ = result;
    return true;
  }

  /// Splits on a time that only grows fit each past week, and give all later rows the last one's
  /// quirks. But they may be all that follows a trend.
  void try_without_growing_columns() {
    if (best_.tree.no_split.given()) return;
    const Names growing = trials_.growing_columns();
    if (growing.empty()) return;
    Plan candidate = best_;
    Names names = *candidate.tree.no_split;
    for (const std::string& name : growing) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    log::detail("auto: the next trial has no splits on {}", list_names(names));
    candidate.tree.no_split.suggest(names);
    keep_if_better(trials_, candidate);
  }

  /// A few long steps overshoot, which would count against large trees unfairly.
  void slow_down_if_short(double least_rate) {
    constexpr double enough_rounds = 120;
    const double rate = *best_.boosting.learning_rate;
    const double slower =
        std::max({rate * result_.rounds / enough_rounds, trial_rate / 3, least_rate});
    if (slower > 0.7 * rate) return;
    best_.boosting.learning_rate = slower;
    result_ = run(trials_, best_);
  }

  /// Sets of thousands of categories are slow to search, and fit noise.
  [[nodiscard]] bool splitting_may_do(const Problem& problem) const {
    constexpr size_t most_categories = 1000;
    return *best_.tree.categories == Categories::target && !best_.tree.categories.given() &&
           std::ranges::all_of(problem.start.schema.columns, [](const Column& column) {
             return column.categories.size() <= most_categories;
           });
  }

  void try_splitting(const Problem& problem, size_t outputs, bool every_fold, Device& device) {
    Plan candidate = best_;
    candidate.tree.categories.suggest(Categories::split);
    Trials plain(candidate, problem, outputs, every_fold, device);
    if (keep_if_better(plain, candidate)) trials_ = std::move(plain);
  }

  void find_tree_size(size_t start) {
    const auto is_better = [&](size_t place) {
      Plan candidate = best_;
      choose_leaves(candidate.tree, tree_sizes[place]);
      return keep_if_better(trials_, candidate);
    };
    size_t place = start;
    while (place + 1 < tree_sizes.size() && is_better(place + 1)) ++place;
    if (place > start) return;
    while (place > 0 && is_better(place - 1)) --place;
  }

  /// The smallest trees that are worse than the best by no more than chance would make them: the
  /// one-standard-error rule (Breiman et al. 1984).
  void prefer_small_trees(double effective_rows) {
    const double error = 0.25 * std::abs(result_.loss) / std::sqrt(effective_rows);
    for (size_t place = 0; tree_sizes[place] < *best_.tree.max_leaves; ++place) {
      Plan candidate = best_;
      choose_leaves(candidate.tree, tree_sizes[place]);
      const TrialResult result = run(trials_, candidate);
      if (result.loss > result_.loss + error) continue;
      best_ = candidate;
      result_ = result;
      return;
    }
  }

  Plan best_;
  Trials trials_;
  TrialResult result_;
};

/// More rounds at a lower rate always gain a little, so their number is set by what each costs.
double usual_rounds_for(const TreeParameters& tree, size_t outputs, size_t columns) {
  const double leaves = *tree.max_leaves > 0 ? *tree.max_leaves : 64;
  const double width = std::max(static_cast<double>(columns) / 50, 1.0);
  return std::clamp(120'000 / (leaves * width * static_cast<double>(outputs)), 400.0, 2500.0);
}

/// Covers `distance` in about `usual_rounds`. If the run is `watched` by other rows, they pick the
/// round, and the distance only sets a generous limit.
void choose_pace(BoostingParameters& boosting, double distance, double usual_rounds, bool watched) {
  if (boosting.rounds.given()) {
    const double rate = distance / std::max(*boosting.rounds, 1);
    boosting.learning_rate.suggest(two_digits(std::clamp(rate, 0.001, 0.3)));
  } else if (!boosting.learning_rate.given()) {
    // The end of a long way gains less than long steps would lose.
    constexpr double most_rate = 0.1;
    distance = std::min(distance, 1.5 * usual_rounds * most_rate);
    const double rate = std::clamp(distance / usual_rounds, 0.01, most_rate);
    boosting.learning_rate.suggest(two_digits(rate));
  }
  constexpr double most_rounds = 20'000;
  const double rounds = std::ceil(distance / *boosting.learning_rate);
  if (watched)
    boosting.early_stopping.suggest(static_cast<int>(std::clamp(rounds / 10, 50., 200.)));
  const double limit = *boosting.early_stopping > 0 ? 2 * rounds : rounds;
  boosting.rounds.suggest(static_cast<int>(std::min(limit, most_rounds)));
}

}  // namespace

Plan choose_settings(Plan plan, const Problem& problem, Device& device) {
  TreeParameters& tree = plan.tree;
  const Dataset& data = problem.training.data;
  const uint32_t rows = data.targets.all_rows();
  const size_t columns = problem.start.schema.first_word();
  const GradientScale scale = measure_gradients(plan.task, problem);
  const auto [outputs, unit, effective_rows] = scale;
  if (std::ranges::any_of(problem.start.schema.columns, has_many_categories)) {
    tree.categories.suggest(Categories::target);
  }
  tree.min_child_weight.suggest(two_digits(0.02 * unit));
  if (problem.start.task().kind == TaskKind::quantiles) plan.task.calibrate.suggest(true);

  // A forest's trees are averaged, so more and larger ones cannot overfit: nothing needs a trial.
  if (*plan.boosting.booster == Booster::forest) {
    tree.l2.suggest(two_digits((traits_of(*plan.task.objective).counts_events ? 8 : 1) * unit));
    choose_leaves(tree, static_cast<int>(std::clamp(rows / 10, 8U, 2000U)));
    plan.boosting.rounds.suggest(forest_rounds);
    return plan;
  }

  choose_sampling(plan.sampling, data);
  const bool has_valid = problem.validation.has_value();
  if (!Trials::are_possible(problem)) {
    tree.l2.suggest(two_digits(unit));
    choose_leaves(tree, tree_sizes[likely_size(rows)]);
    choose_pace(plan.boosting, 5, usual_rounds_for(tree, outputs, columns), has_valid);
    return plan;
  }

  tree.l2.suggest(two_digits(4 * unit));
  const SettingsSearch search(plan, problem, scale, device);
  tree = search.tree();
  // The final run has more rows than a fold and takes smaller steps, so it bears larger trees or
  // else a longer way. Later rows and few rows call for the latter.
  const bool is_cautious = has_times(data.targets) || effective_rows < scarce_rows;
  const double growth = std::sqrt(static_cast<double>(rows) / search.rows());
  const double leaves = std::min<double>(1.5 * *tree.max_leaves * growth, tree_sizes.back());
  if (!is_cautious) choose_leaves(tree, static_cast<int>(leaves));
  const double further = (leaves_are_open(tree) && !is_cautious ? 0.9 : 1.2) * std::sqrt(growth);
  // If the trials had only a sample, a hold-out checks the rounds, unless it would take the latest
  // rows from the model or be too small to judge by.
  const bool watched = has_valid || (rows > search.rows() && !is_cautious);
  // A trial that stops at once may only have had unlucky rows, and a few small trees do no harm.
  const double distance = std::max(search.distance() * further, least_distance);
  choose_pace(plan.boosting, distance, usual_rounds_for(tree, outputs, columns), watched);
  return plan;
}

}  // namespace boostbin
