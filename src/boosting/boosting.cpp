#include "boosting/boosting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/check.hpp"
#include "boostbin/error.hpp"
#include "boosting/blended_run.hpp"
#include "boosting/early_stopping.hpp"
#include "boosting/memory_budget.hpp"
#include "runtime/interrupt.hpp"
#include "runtime/log.hpp"

namespace boostbin {
namespace {

/// Tells the user how boosting is going: by a bar on a terminal, and else by a line now and then.
class RoundLog {
 public:
  /// `metrics` are those of the validation rows, if any. The rounds are those after `first`.
  RoundLog(const Plan& plan, const Problem& problem, std::span<const Metric> metrics, size_t first,
           Pacer& pacer)
      : plan_(plan), problem_(problem), metrics_(metrics), first_(first), pacer_(pacer) {}

  void report(BlendedRun& run) {
    const size_t round = run.model().rounds();
    const size_t every = std::clamp<size_t>((first_ + *plan_.boosting.rounds) / 10, 1, 100);
    const log::Level level = round % every == 0 ? pacer_.line_level() : log::Level::detail;
    if (log::enabled(level)) log::write(level, line(run, problem_.validation.has_value()));
    pacer_.show_rounds(static_cast<double>(round - first_) / *plan_.boosting.rounds, [&] {
      if (metrics_.empty())
        metrics_ = {&training_loss_.emplace(metrics_of(plan_, problem_).front()), 1};
      return line(run, true);
    });
  }

 private:
  std::string line(BlendedRun& run, bool with_metrics) const {
    std::string text =
        fmt::format("round {}/{}", run.model().rounds(), first_ + *plan_.boosting.rounds);
    if (!with_metrics) return text;
    const RowSet rows = problem_.validation ? RowSet::validation : RowSet::training;
    for (const Metric& metric : metrics_) {
      text += fmt::format("  {} {} {:.6g}", problem_.validation ? "valid" : "train", metric.name,
                          run.evaluate(metric, rows));
    }
    return text;
  }

  const Plan& plan_;
  const Problem& problem_;
  std::span<const Metric> metrics_;
  /// Made when the bar first needs it.
  std::optional<Metric> training_loss_;
  size_t first_;
  Pacer& pacer_;
};

/// A forest's trees are scaled for all its planned rounds.
void average_grown_trees(const Plan& plan, size_t first, Model& model) {
  const size_t grown = model.rounds() - first;
  const size_t planned = *plan.boosting.rounds;
  if (*plan.boosting.booster != Booster::forest || grown == planned) return;
  const double scale = static_cast<double>(planned) / static_cast<double>(grown);
  for (Tree& tree : std::span(model.trees).subspan(first * model.outputs())) {
    for (Node& node : tree) node.value *= scale;
  }
}

}  // namespace

Boosted boost(const Plan& plan, const Problem& problem, Device& device, Run purpose, Pacer& pacer,
              std::string choices, std::optional<Checkpoint> resumed) {
  const size_t patience = *plan.boosting.early_stopping;
  BOOSTBIN_CHECK(patience == 0 || problem.validation);
  std::optional<CheckpointedRounds> checkpointed;
  if (purpose == Run::final && !plan.boosting.checkpoint->empty()) {
    checkpointed.emplace(plan, problem, std::move(choices), std::move(resumed));
  }
  const std::vector<Metric> metrics =
      problem.validation ? metrics_of(plan, problem) : std::vector<Metric>();
  BlendedRun run(plan, problem, device, !pacer.may_cut());
  const size_t first = run.model().rounds();
  const size_t last = first + *plan.boosting.rounds;
  std::optional<RoundLog> round_log;
  if (purpose == Run::final) round_log.emplace(plan, problem, metrics, first, pacer);

  EarlyStopping stopping([&](size_t) { return patience; });
  const auto should_stop_after = [&](size_t round) {
    const Metric& metric = metrics.front();
    if (stopping.observe(round, as_loss(metric, run.evaluate(metric)))) run.keep_margins();
    return stopping.is_over();
  };
  // A continued model may be best as it is.
  if (patience > 0 && (first > 0 || last == 0)) should_stop_after(first);

  const size_t turns = *plan.sampling.row_turns;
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
    // In turns, judging every round would cost as much as its gradients. Early rounds differ more.
    const size_t gap = std::min({turns, patience, 1 + ((round - first) / 32)});
    const bool is_judged = round >= stopping.latest_round() + gap || round == last;
    if (patience > 0 && is_judged && should_stop_after(round)) break;
    if (round == last || (checkpointed && checkpointed->is_replaying())) continue;
    if (pacer.ends_after(round - first)) {
      if (patience > 0 && !is_judged) should_stop_after(round);
      if (checkpointed) checkpointed->save(run.model());
      break;
    }
  }

  if (patience == 0) {
    const auto margins = run.margins(problem.validation ? RowSet::validation : RowSet::training);
    RowVector<double> copy(margins.begin(), margins.end());
    Model model = std::move(run).finish();
    average_grown_trees(plan, first, model);
    return {std::move(model), std::move(copy)};
  }
  if (purpose == Run::final) log::info("keeping the best round, {}", stopping.best_round());
  RowVector<double> kept_margins = run.take_kept_margins();
  Model model = std::move(run).finish();
  model.trees.resize(stopping.best_round() * model.outputs());
  return {std::move(model), std::move(kept_margins)};
}

}  // namespace boostbin
