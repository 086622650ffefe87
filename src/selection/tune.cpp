#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "boostbin/error.hpp"
#include "boostbin/select.hpp"
#include "config/config_file.hpp"
#include "config/settings.hpp"
#include "features/target_encoding.hpp"
#include "runtime/interrupt.hpp"
#include "runtime/parallel.hpp"
#include "runtime/progress_bar.hpp"
#include "selection/local_search.hpp"
#include "selection/trial_run.hpp"

namespace boostbin {
namespace {

/// A trial's value after each of its folds.
using FoldValues = std::vector<double>;

class Tuner {
 public:
  Tuner(const Study& study, const Budget& budget, const Stopwatch& watch)
      : study_(study),
        most_trials_(budget.trials.value_or(budget.seconds ? SIZE_MAX : 30)),
        most_seconds_(budget.seconds.value_or(std::numeric_limits<double>::infinity())),
        watch_(watch) {}

  /// Returns the best config. `given` are the parameters as the user gave them.
  std::string run(Parameters given) {
    if (const std::optional<Parameters> start = run_first_trial()) walk_from(*start);
    if (!best_settings_ && *study_.parameters().boosting.automatic) given.boosting.automatic = true;
    return fmt::format("# {}\n{}", verdict(),
                       config_toml(given, best_settings_ ? &*best_settings_ : nullptr));
  }

 private:
  /// Exactly what `cv` would do. Returns the settings that it came to.
  std::optional<Parameters> run_first_trial() {
    TrialRun trial(study_, study_.parameters(), false, [this] { return may_go_on(); });
    if (!run_folds(trial, false)) return std::nullopt;
    if (std::isnan(trial.value())) {
      throw DataError(fmt::format("{} has no value on any fold", study_.metric_name()),
                      "choose another --metric, or fewer --folds");
    }
    first_value_ = best_value_ = trial.value();
    log_trial(trial, log::Level::info,
              *study_.parameters().boosting.automatic ? "automatic" : "as given");
    return trial.settings();
  }

  void walk_from(Parameters start) {
    BoostingParameters& boosting = start.boosting;
    boosting.automatic = false;
    boosting.early_stopping.suggest(0);
    const bool finds_rounds = !boosting.rounds.given() && *boosting.early_stopping == 0 &&
                              *boosting.booster == Booster::gbdt;
    // Room for a lower rate or smaller trees. A forest has all the trees that it is asked for.
    if (*boosting.booster == Booster::gbdt) {
      boosting.rounds.suggest(std::max(4 * *boosting.rounds, 1000));
    }
    LocalSearch walk(start,
                     std::ranges::any_of(study_.start().schema.columns, has_many_categories));
    if (settings_toml(start) == settings_toml(study_.parameters())) {
      walk.next();
      leader_ = history_.front();
    }
    while (history_.size() < most_trials_) {
      const std::optional<Parameters> settings = walk.next();
      if (!settings) return log::info("the keys that were given leave nothing more to try");
      TrialRun trial(study_, *settings, finds_rounds, [this] { return may_go_on(); });
      if (!run_folds(trial, !leader_.empty())) return;
      if (judge(trial)) walk.accept();
    }
  }

  /// Returns false if the search must end.
  bool run_folds(TrialRun& trial, bool may_give_up) {
    FoldValues values;
    while (values.size() < study_.folds().count) {
      if (!trial.add_fold()) return false;
      values.push_back(trial.value());
      folds_done_ = values.size();
      if (may_give_up && is_poor(values)) break;
    }
    history_.push_back(std::move(values));
    folds_done_ = 0;
    return true;
  }

  /// Whether a trial is behind the leader, and behind at least half of those that got as far.
  [[nodiscard]] bool is_poor(const FoldValues& values) const {
    const size_t fold = values.size() - 1;
    if (!study_.is_better(leader_[fold], values[fold])) return false;
    int lead = 0;
    for (const FoldValues& other : history_) {
      if (fold < other.size()) lead += study_.is_better(other[fold], values[fold]) ? -1 : 1;
    }
    return lead <= 0;
  }

  /// Returns whether the walk should go on from this trial. The first trial may stay the best while
  /// others lead in turn, since automatic settings are no one point to walk from.
  bool judge(const TrialRun& trial) {
    const FoldValues& values = history_.back();
    if (values.size() < study_.folds().count) {
      log_trial(trial, bar_.line_level(), fmt::format("stopped at fold {}", values.size()));
      return false;
    }
    const bool is_best = study_.is_better(trial.value(), best_value_);
    if (is_best) {
      best_value_ = trial.value();
      best_settings_ = trial.settings();
    }
    log_trial(trial, is_best ? log::Level::info : bar_.line_level(), is_best ? "best so far" : "");
    const bool is_root = leader_.empty() || study_.is_better(trial.value(), leader_.back());
    if (is_root) leader_ = values;
    return is_root;
  }

  void log_trial(const TrialRun& trial, log::Level level, std::string_view remark) const {
    log::write(level, fmt::format("trial {}  {} {:.6g}{}{}", history_.size(), study_.metric_name(),
                                  trial.value(), remark.empty() ? "" : "  ", remark));
    const Parameters& tried = trial.settings();
    log::detail(
        "  rounds {}, learning_rate {}, max_leaves {}, max_depth {}, l2 {}, min_child_weight {}, "
        "subsample {}, colsample_node {}",
        *tried.boosting.rounds, *tried.boosting.learning_rate, *tried.tree.max_leaves,
        *tried.tree.max_depth, *tried.tree.l2, *tried.tree.min_child_weight,
        *tried.sampling.subsample, *tried.sampling.colsample_node);
  }

  bool may_go_on() {
    const double trials = static_cast<double>(history_.size()) +
                          (static_cast<double>(folds_done_) / study_.folds().count);
    const double share_of_time = watch_.seconds() / most_seconds_;
    bar_.show(std::max(trials / static_cast<double>(most_trials_), share_of_time), [&] {
      std::string place = fmt::format("trial {}", history_.size() + 1);
      if (history_.empty()) return place;
      return fmt::format("{}  best {} {:.6g}", place, study_.metric_name(), best_value_);
    });
    return share_of_time < 1 && !interrupt_pending();
  }

  [[nodiscard]] std::string verdict() const {
    if (history_.empty()) {
      log::warning("the search ended before its first trial did, so nothing is tuned");
      return "No trial was finished.";
    }
    return fmt::format("{} {} over {} folds, after trial {}. The first trial gave {}.",
                       printable(study_.metric_name()), best_value_, study_.folds().count,
                       history_.size(), first_value_);
  }

  const Study& study_;
  size_t most_trials_;
  double most_seconds_;
  const Stopwatch& watch_;
  ProgressBar bar_;
  size_t folds_done_ = 0;

  std::vector<FoldValues> history_;
  /// The best of the walk's trials.
  FoldValues leader_;
  double first_value_ = 0;
  double best_value_ = 0;
  /// None while the first trial is the best.
  std::optional<Parameters> best_settings_;
};

}  // namespace

std::string tune(const Parameters& parameters, const Folding& folding, Budget budget) {
  const Stopwatch watch;
  if (budget.trials == 0U) throw UsageError("--trials: there must be at least 1");
  if (budget.seconds && !(*budget.seconds > 0))
    throw UsageError("--time-limit: it must be above 0");
  std::string config;
  with_threads(*parameters.machine.threads, [&] {
    const Study study(parameters, folding);
    const DeferredInterrupts deferred;
    config = Tuner(study, budget, watch).run(parameters);
  });
  log_stage_times();
  return config;
}

}  // namespace boostbin
