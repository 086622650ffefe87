#include "boosting/boosting.hpp"

#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "boostbin/error.hpp"
#include "boosting/boosting_run.hpp"
#include "boosting/checkpoint.hpp"
#include "boosting/memory_budget.hpp"
#include "boosting/round_log.hpp"
#include "config/settings.hpp"
#include "metric/metric.hpp"
#include "runtime/interrupt.hpp"
#include "runtime/log.hpp"
#include "runtime/stage_timer.hpp"

namespace boostbin {
namespace {

/// Remembers the best round by one metric, and says when to give up on a better.
class EarlyStopping {
 public:
  EarlyStopping(const Metric& metric, size_t patience) : metric_(metric), patience_(patience) {}

  /// Returns whether to go on.
  bool observe(size_t round, std::span<const double> margins) {
    const StageTimer timer("metrics");
    const double value = metric_.evaluate(margins);
    // A metric that has no value cannot pick a round, so it keeps the latest.
    if (std::isnan(best_value_) || metric_.improves(value, best_value_)) {
      best_value_ = value;
      best_round_ = round;
      best_margins_.assign(margins.begin(), margins.end());
    }
    return round - best_round_ < patience_;
  }

  [[nodiscard]] size_t best_round() const { return best_round_; }
  RowVector<double> take_best_margins() { return std::move(best_margins_); }

 private:
  const Metric& metric_;
  size_t patience_;
  size_t best_round_ = 0;
  double best_value_ = std::nan("");
  RowVector<double> best_margins_;
};

/// Takes each round from a checkpoint while it has one, and saves those that come after.
class ResumableRounds {
 public:
  ResumableRounds(const Parameters& parameters, const Problem& problem)
      : cluster_(problem.training.data.targets.cluster()),
        checkpoint_(*parameters.boosting.checkpoint, problem, settings_toml(parameters)),
        every_(*parameters.boosting.checkpoint_every) {
    if (!*parameters.boosting.resume) return;
    saved_ = checkpoint_.saved_trees();
    log::info(fmt::runtime(saved_.empty() ? "{} has no rounds to resume, so training starts afresh"
                                          : "resuming from {}"),
              *parameters.boosting.checkpoint);
  }

  [[nodiscard]] bool has_rounds_to_replay() const { return replayed_ < saved_.size(); }

  /// Unless the file is still ahead of `model`.
  void save(const Model& model) const {
    if (!has_rounds_to_replay()) checkpoint_.save(model);
  }

  void next(BoostingRun& maker) {
    const size_t outputs = maker.model().outputs();
    if (replayed_ + outputs <= saved_.size()) {
      const std::span round = std::span(saved_).subspan(replayed_, outputs);
      maker.replay_round(round);
      for (Tree& tree : round) tree = Tree();
      replayed_ += outputs;
    } else {
      maker.step();
      if (maker.model().rounds() % every_ == 0) checkpoint_.save(maker.model());
    }
    if (!cluster_.any(interrupt_pending())) return;
    save(maker.model());
    // No rank may end the job before the leader has saved.
    cluster_.barrier();
    throw_if_interrupted("the checkpoint is saved: add --resume to go on");
  }

 private:
  DeferredInterrupts deferred_;
  Cluster& cluster_;
  Checkpoint checkpoint_;
  size_t every_;
  std::vector<Tree> saved_;
  size_t replayed_ = 0;
};

}  // namespace

Boosted boost(const Parameters& parameters, const Problem& problem, Device& device, Run run) {
  const BoostingParameters& boosting = parameters.boosting;
  std::optional<ResumableRounds> resumable;
  if (run == Run::final && !boosting.checkpoint->empty()) resumable.emplace(parameters, problem);
  std::vector<Metric> metrics;
  if (problem.validation) {
    metrics = make_metrics(parameters.task, problem.validation->data.targets,
                           problem.start.schema.classes.size());
  }
  std::optional<EarlyStopping> stopping;
  if (*boosting.early_stopping > 0) stopping.emplace(metrics.at(0), *boosting.early_stopping);

  BoostingRun maker(parameters, problem, device);
  const size_t first = maker.model().rounds();
  const size_t last = first + *boosting.rounds;
  std::optional<RoundLog> round_log;
  if (run == Run::final) round_log.emplace(parameters.task, problem, metrics, first, last);
  // A continued model may be best as it is.
  if (stopping && (first > 0 || last == 0))
    stopping->observe(first, maker.scores(RowSet::validation));
  RoomToGrow room(last);
  for (size_t round = first + 1; round <= last; ++round) {
    try {
      resumable ? resumable->next(maker) : maker.step();
      // Trees that wait to be replayed are in memory already.
      if (!resumable || !resumable->has_rounds_to_replay()) room.require(maker.model());
    } catch (const ResourceError&) {
      if (resumable && maker.model().rounds() > first) resumable->save(maker.model());
      throw;
    }
    if (round_log) round_log->report(maker);
    if (stopping && !stopping->observe(round, maker.scores(RowSet::validation))) break;
  }

  if (!stopping) {
    const auto margins = maker.scores(problem.validation ? RowSet::validation : RowSet::training);
    RowVector<double> copy(margins.begin(), margins.end());
    return {std::move(maker).take_model(), std::move(copy)};
  }
  if (run == Run::final) log::info("keeping the best round, {}", stopping->best_round());
  Model model = std::move(maker).take_model();
  model.trees.resize(stopping->best_round() * model.outputs());
  return {std::move(model), stopping->take_best_margins()};
}

}  // namespace boostbin
