#include "boosting/boosting.hpp"

#include <span>
#include <utility>
#include <vector>

#include "base/check.hpp"
#include "boostbin/error.hpp"
#include "boosting/boosting_run.hpp"
#include "boosting/early_stopping.hpp"
#include "boosting/memory_budget.hpp"
#include "boosting/round_log.hpp"
#include "runtime/interrupt.hpp"
#include "runtime/log.hpp"
#include "runtime/stage_timer.hpp"

namespace boostbin {

Boosted boost(const Plan& plan, const Problem& problem, Device& device, Run purpose,
              std::optional<Checkpoint> resumed) {
  const size_t patience = *plan.boosting.early_stopping;
  BOOSTBIN_CHECK(patience == 0 || problem.validation);
  std::optional<CheckpointedRounds> checkpointed;
  if (purpose == Run::final && !plan.boosting.checkpoint->empty()) {
    checkpointed.emplace(plan, problem, std::exchange(resumed, {}));
  }
  std::vector<Metric> metrics;
  if (problem.validation) metrics = metrics_of(plan, problem);
  BoostingRun run(plan, problem, device);
  const size_t first = run.model().rounds();
  const size_t last = first + *plan.boosting.rounds;
  std::optional<RoundLog> round_log;
  if (purpose == Run::final) round_log.emplace(plan.task, problem, metrics, first, last);

  RowVector<double> kept_margins;
  EarlyStopping stopping([&](size_t) { return patience; });
  const auto should_stop_after = [&](size_t round) {
    const StageTimer timer("metrics");
    const std::span<const double> margins = run.margins(RowSet::validation);
    if (stopping.observe(round, as_loss(metrics.front(), metrics.front().evaluate(margins)))) {
      kept_margins.assign(margins.begin(), margins.end());
    }
    return stopping.is_over();
  };
  // A continued model may be best as it is.
  if (patience > 0 && (first > 0 || last == 0)) should_stop_after(first);

  TreeMemory memory(last);
  for (size_t round = first + 1; round <= last; ++round) {
    try {
      if (!checkpointed) throw_if_interrupted();
      checkpointed ? checkpointed->step(run) : run.step();
      // Trees that wait to be replayed are in memory already.
      if (!checkpointed || !checkpointed->is_replaying()) memory.check(run.model());
    } catch (const ResourceError&) {
      if (checkpointed && run.model().rounds() > first) checkpointed->save(run.model());
      throw;
    }
    if (round_log) round_log->report(run);
    if (patience > 0 && should_stop_after(round)) break;
  }

  if (patience == 0) {
    const auto margins = run.margins(problem.validation ? RowSet::validation : RowSet::training);
    kept_margins.assign(margins.begin(), margins.end());
    return {std::move(run).finish(), std::move(kept_margins)};
  }
  if (purpose == Run::final) log::info("keeping the best round, {}", stopping.best_round());
  Model model = std::move(run).finish();
  model.trees.resize(stopping.best_round() * model.outputs());
  return {std::move(model), std::move(kept_margins)};
}

}  // namespace boostbin
