#include "automatic/settings_search.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "automatic/tree_size.hpp"
#include "automatic/two_digits.hpp"

namespace boostbin {
namespace {

/// Trials go fast; the final run covers the same ground in smaller steps.
constexpr double trial_rate = 0.15;
constexpr int most_trial_rounds = 400;

class SettingsSearch {
 public:
  SettingsSearch(Trials& trials, double share, Plan plan, const Trial& first)
      : trials_(trials), share_(share), plan_(std::move(plan)), best_(&first) {}

  /// Splits on a time that only grows fit each past week, and give all later rows the last one's
  /// quirks. But they may be all that follows a trend.
  void try_without_growing_columns() {
    if (plan_.tree.no_split.given()) return;
    const Names growing = trials_.growing_columns(plan_);
    if (growing.empty()) return;
    Plan candidate = plan_;
    Names names = *candidate.tree.no_split;
    for (const std::string& name : growing) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    candidate.tree.no_split.suggest(names);
    keep_if_better(candidate);
  }

  /// A few long steps overshoot, which would count against large trees unfairly.
  void slow_down_if_short(double least_rate) {
    constexpr double enough_rounds = 120;
    const double rate = *plan_.boosting.learning_rate;
    const double slower = std::max({best_->distance() / enough_rounds, trial_rate / 3, least_rate});
    if (slower > 0.7 * rate) return;
    Plan candidate = plan_;
    candidate.boosting.learning_rate = std::max(two_digits(slower), least_rate);
    keep(candidate, trials_.run(candidate, share_));
  }

  /// Where thousands of columns each say a little, short steps would never get to the end.
  void speed_up_if_long() {
    if (!best_->is_far_from_end()) return;
    Plan candidate = plan_;
    candidate.boosting.learning_rate = long_step_rate;
    // Or leaves of a few rows would take long steps too.
    candidate.tree.l2.suggest(two_digits(10 * *plan_.tree.l2));
    keep_if_better(candidate);
  }

  /// Among many rows, a leaf of few is mostly chance, however many that is by the usual `l2`.
  void try_shrinking_small_leaves(double row_hessian) {
    const TreeParameters& tree = plan_.tree;
    if (tree.l2.given() || *tree.max_leaves == 0 || best_->takes_long_steps) return;
    const double l2 = 0.05 * best_->shape.rows * row_hessian / *tree.max_leaves;
    if (l2 < 4 * *tree.l2) return;
    Plan candidate = plan_;
    candidate.tree.l2.suggest(two_digits(l2));
    keep_if_better(candidate);
  }

  /// Sets of thousands of categories are slow to search, and fit noise.
  void try_splitting(const Schema& schema) {
    constexpr size_t most_categories = 1000;
    const auto is_large = [](const Column& column) {
      return column.categories.size() > most_categories;
    };
    if (*plan_.tree.categories != Categories::target || plan_.tree.categories.given() ||
        std::ranges::any_of(schema.columns, is_large)) {
      return;
    }
    Plan candidate = plan_;
    candidate.tree.categories.suggest(Categories::split);
    keep_if_better(candidate);
  }

  void find_tree_size(size_t start, bool climbs_first) {
    sizes_ = {best_};
    const auto is_better = [&](size_t place) {
      Plan candidate = plan_;
      choose_leaves(candidate.tree, tree_sizes[place]);
      const Trial* const trial = trials_.run(candidate, share_);
      if (trial == nullptr) return false;
      sizes_.push_back(trial);
      return trial->loss < best_->loss && keep(candidate, trial);
    };
    const size_t lowest = trials_.allowance().is_sparing ? least_sparing_size : 0;
    size_t place = start;
    for (const bool climbs : {climbs_first, !climbs_first}) {
      while (climbs && place + 1 < tree_sizes.size() && is_better(place + 1)) ++place;
      while (!climbs && place > lowest && is_better(place - 1)) --place;
      if (place != start) return;
    }
  }

  /// The smallest trees that are worse than the best by no more than chance would make them: the
  /// one-standard-error rule (Breiman et al. 1984).
  void prefer_small_trees(double effective_rows) {
    const double error = chance_difference(best_->loss, effective_rows);
    const std::vector<const Trial*> tried = std::exchange(sizes_, {});
    for (size_t place = 0; tree_sizes[place] < *plan_.tree.max_leaves; ++place) {
      Plan candidate = plan_;
      choose_leaves(candidate.tree, tree_sizes[place]);
      const auto known = std::ranges::find(tried, tree_sizes[place], [](const Trial* trial) {
        return *trial->plan.tree.max_leaves;
      });
      const Trial* const trial = known != tried.end() ? *known : trials_.run(candidate);
      if (trial != nullptr && trial->loss <= best_->loss + error && keep(candidate, trial)) return;
    }
  }

  [[nodiscard]] const Trial& best() const { return *best_; }

  [[nodiscard]] std::vector<const Trial*> candidates() const {
    std::vector<const Trial*> all = sizes_;
    std::erase(all, best_);
    all.insert(all.begin(), best_);
    return all;
  }

 private:
  bool keep(const Plan& plan, const Trial* trial) {
    if (trial == nullptr) return false;
    plan_ = plan;
    best_ = trial;
    return true;
  }

  void keep_if_better(const Plan& candidate) {
    const Trial* const trial = trials_.run(candidate, share_);
    if (trial != nullptr && trial->loss < best_->loss) keep(candidate, trial);
  }

  Trials& trials_;
  double share_;
  Plan plan_;
  const Trial* best_;
  std::vector<const Trial*> sizes_;
};

}  // namespace

std::vector<const Trial*> search_single_model(Plan plan, const Problem& problem,
                                              const GradientScale& scale, Trials& trials,
                                              double share) {
  BoostingParameters& boosting = plan.boosting;
  const double factor = *plan.tree.class_trees == ClassTrees::shared ? shared_tree_scale : 1;
  const double least_rate = boosting.learning_rate.given() ? *boosting.learning_rate : 0;
  boosting.learning_rate = std::max(least_rate, factor * trial_rate);
  boosting.rounds = static_cast<int>(factor * most_trial_rounds);
  const double rows = scale.is_scarce() ? scale.effective_rows : trials.rows();
  // Large trees are slow to try.
  constexpr double sparing_rows = 20'000;
  const size_t start = likely_size(
      factor * factor * (trials.allowance().is_sparing ? std::min(rows, sparing_rows) : rows));
  choose_leaves(plan.tree, tree_sizes[start]);
  const Trial* const first = trials.run(plan);
  if (first == nullptr) return {};

  SettingsSearch search(trials, share, plan, *first);
  search.try_without_growing_columns();
  if (*boosting.effort != Effort::fast) search.slow_down_if_short(least_rate);
  search.try_splitting(problem.start.schema);
  const bool is_sparing = trials.allowance().is_sparing;
  const bool may_speed_up = is_sparing && least_rate == 0;
  const bool has_more_columns_than_splits =
      problem.start.schema.columns.size() > tree_sizes[start] * search.best().rounds_run;
  // Long steps are then likely, and bear smaller trees than short ones would choose.
  if (may_speed_up && has_more_columns_than_splits) search.speed_up_if_long();
  if (leaves_are_open(plan.tree)) {
    const bool stopped_at_once = search.best().distance() < least_distance;
    // On a large table, smaller trees are much cheaper to try.
    search.find_tree_size(start, !is_sparing || has_more_columns_than_splits);
    const double judged =
        scale.effective_rows * trials.rows() / problem.training.data.targets.all_rows();
    if (judged < scarce_rows || stopped_at_once) search.prefer_small_trees(judged);
  }
  if (may_speed_up && !has_more_columns_than_splits) search.speed_up_if_long();
  if (is_sparing) search.try_shrinking_small_leaves(scale.unit);
  return search.candidates();
}

}  // namespace boostbin
