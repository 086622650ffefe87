#pragma once

// Trying settings out on rows that the trees have not seen.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "automatic/gradient_scale.hpp"
#include "automatic/trial_folds.hpp"
#include "automatic/work.hpp"
#include "boosting/pacer.hpp"
#include "config/plan.hpp"
#include "objective/weights.hpp"
#include "tree/device.hpp"

namespace boostbin {

/// For a large table on which trials at the usual rate are too slow to get near the end.
constexpr double long_step_rate = 0.45;

struct Trial {
  Plan plan;
  /// The objective's own metric at the best round, averaged over the folds and signed so that lower
  /// is better. Infinite if it has no value on these rows.
  double loss = 0;
  /// The same after each round that was run.
  std::vector<double> losses;
  /// The rounds that suit. It may exceed those run, if the loss was still falling at the end.
  double rounds = 1;
  size_t rounds_run = 0;
  /// Of a fold's training rows, with their derived features.
  TableShape shape;
  /// Of `Trials::held_out`, at the best round.
  RowVector<double> margins;
  /// Whether its rate is `long_step_rate` by `auto`'s own choice.
  bool takes_long_steps = false;

  /// Rounds times rate, which is about the same at any small rate.
  [[nodiscard]] double distance() const { return rounds * *plan.boosting.learning_rate; }
  /// Whether the loss was still falling fast in the last round.
  [[nodiscard]] bool is_far_from_end() const {
    return rounds > 1.5 * static_cast<double>(rounds_run);
  }
  /// A model that has gone less far is not like the one whose `margins` these are.
  [[nodiscard]] double least_like_distance() const;
};

/// Each fold has its own class weights, pairs and target encodings, and is judged with truncated
/// weights. Every rank runs the same trials by itself, but the calls are collective. The problem,
/// device and pacer outlive it.
class Trials {
 public:
  /// Whether the problem has enough rows to judge anything by.
  static bool are_possible(const Problem& problem);

  Trials(const Plan& plan, const Problem& problem, const GradientScale& scale,
         const Allowance& allowance, Device& device, Pacer& pacer);

  /// Boosts every fold in step, until the loss has stopped falling. Null if there is no time, or if
  /// the search would pass `share` of its allowance, which the first trial may.
  const Trial* run(const Plan& plan, double share = 1);
  /// As many as there is work and time for, side by side if there are threads for that.
  std::vector<const Trial*> run_all(std::span<const Plan> plans, double share = 1);

  /// Runs all of the plan's rounds whatever they cost, and keeps the last. Null if there is no
  /// time.
  const Trial* run_to_end(const Plan& plan);

  [[nodiscard]] const TrialFolds& folds() const { return folds_; }
  /// The targets of the held-out rows, weighted as trials are judged.
  [[nodiscard]] Targets judged(Targets held_out) const;
  /// The rows that a fold learns from and is judged by.
  [[nodiscard]] uint32_t rows() const { return rows_; }
  [[nodiscard]] const Allowance& allowance() const { return allowance_; }
  [[nodiscard]] double work() const { return work_; }
  /// With folds of time, the columns in which later rows lie past all earlier ones.
  [[nodiscard]] Names growing_columns(const Plan& plan);

 private:
  const std::deque<Problem>& prepared(const Plan& plan);
  [[nodiscard]] double work_of(const Trial& trial, size_t rounds) const;
  [[nodiscard]] Trial planned(const Plan& plan);
  /// Leaves the trial unfinished if time runs out, as the pacer then says.
  void boost(Trial& trial, const std::deque<Problem>& folds, bool shows_progress,
             bool stops_early = true) const;
  const Trial* keep(Trial trial);

  const Problem& problem_;
  TaskParameters task_;
  int64_t seed_;
  bool is_rate_given_;
  size_t outputs_;
  Allowance allowance_;
  Device& device_;
  Pacer& pacer_;
  TrialFolds folds_;
  WeightScale weights_;
  /// By `categories`, and whether they have pairs.
  std::map<std::pair<Categories, bool>, std::deque<Problem>> prepared_;
  std::deque<Trial> trials_;
  uint32_t rows_ = 0;
  double work_ = 0;
};

}  // namespace boostbin
