#include "training/fit.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "automatic/automatic.hpp"
#include "automatic/calibration.hpp"
#include "automatic/trial_folds.hpp"
#include "boosting/boosting_run.hpp"
#include "config/settings.hpp"
#include "features/lookup_features.hpp"
#include "features/moving_rows.hpp"
#include "features/pair_features.hpp"
#include "folds/folds.hpp"
#include "objective/weights.hpp"
#include "runtime/log.hpp"
#include "text/spelling.hpp"
#include "training/other_rules.hpp"

namespace boostbin {
namespace {

/// The rows are read and binned by now, so the keys that steer that must still agree by themselves.
Plan with_saved_choices(Plan plan, const Parameters& saved) {
  Parameters filled = filled_from(plan, saved);
  filled.tree.max_bins = plan.tree.max_bins;
  plan.task.calibrate = filled.task.calibrate;
  plan.columns.derive = filled.columns.derive;
  plan.boosting = filled.boosting;
  plan.tree = filled.tree;
  plan.sampling = filled.sampling;
  return plan;
}

/// The config that makes the same model. That of a continued model, unless `auto` searched, has the
/// bytes of one that was trained in one go.
std::string config_of(Plan plan, const std::optional<Choices>& choices, size_t earlier_rounds) {
  if (choices) return repeating_config(*choices, *plan.boosting.work_limit);
  plan.boosting.automatic = false;
  plan.boosting.rounds = *plan.boosting.rounds + static_cast<int>(earlier_rounds);
  return settings_toml(plan);
}

void log_config(std::string_view cause, const std::string& config) {
  log::info("# {}. As a config, these repeat the run:", cause);
  std::istringstream lines(config);
  for (std::string line; std::getline(lines, line);) log::info("{}", line);
}

void log_pairs(const Schema& schema) {
  Names names;
  for (const Column& column : schema.columns) {
    if (column.is_pair()) names.push_back(column.name);
  }
  if (!names.empty()) log::info("pairs: {}", joined(names, ", "));
}

/// Moves some training rows to the validation set, unless there are too few to part.
Problem with_hold_out(Problem problem, int64_t seed, bool is_chosen, Run purpose) {
  const Targets& targets = problem.training.data.targets;
  const uint32_t rows = targets.all_rows();
  // A fifth of a small table, and less of a large one, which needs no more to be judged by.
  // Watching it costs time in every round, so `auto` takes no more than it needs.
  const uint32_t least_parts = is_chosen ? std::min(rows / 50'000, 200U) : 0;
  const Folds folds =
      make_folds(targets, std::max(std::clamp(rows / 10'000, 5U, 20U), least_parts), seed);
  if (folds.count != 0) {
    const WeightScale weights = measure_weights(targets);
    problem = problem.fold(folds, folds.in_turn(1));
    // Or one heavy row would pick the round.
    weights.truncate(problem.validation.value().data.targets);
  }
  if (purpose == Run::trial) return problem;
  if (problem.validation) {
    log::info("holding out {} of {} rows for early stopping, as there is no --valid",
              problem.validation->data.targets.all_rows(), rows);
  } else {
    log::warning("early_stopping is off: with one {}, there is nothing to hold out",
                 targets.groups.empty() ? "row" : "query");
  }
  return problem;
}

/// The validation rows, or a sample if they are many, with the model's margins.
Examples watched_rows(const Plan& plan, Problem& problem, RowVector<double>& margins) {
  Examples& validation = problem.validation.value();
  validation.margins.swap(margins);
  Examples rows =
      shared_sample(validation, affordable_rows(validation.data, 1), *plan.boosting.seed);
  validation.margins.swap(margins);
  std::vector<uint32_t> columns(problem.start.schema.columns.size());
  std::iota(columns.begin(), columns.end(), 0);
  rows.data.bins.keep_features(columns);
  return rows;
}

}  // namespace

Fitted fit(Plan plan, Problem problem, Device& device, Run purpose,
           std::optional<Checkpoint> resumed) {
  const bool has_choices = resumed && !resumed->choices.empty();
  if (resumed && (*plan.boosting.automatic || has_choices)) {
    plan = with_saved_choices(plan, resumed->settings);
    plan.has_pairs = false;
  }
  Pacer pacer(plan, problem.training.data.targets.cluster(), purpose == Run::final);
  std::optional<Choices> choices;
  if (has_choices) choices = decode_choices(resumed->choices, plan, problem);
  if (*plan.boosting.automatic && !resumed) choices = choose_settings(plan, problem, device, pacer);
  if (choices) plan = choices->plan;
  plan.boosting.work_limit = pacer.limit().spelt();
  // Where the clock ends a run is known only afterwards.
  const bool is_timed = *plan.boosting.time_limit > 0;
  constexpr std::string_view chosen = "auto chose the settings that were not given";
  if (purpose == Run::final && *plan.boosting.automatic && !is_timed) {
    log_config(chosen, config_of(plan, choices, 0));
  }
  if (*plan.boosting.early_stopping > 0 && !problem.validation) {
    problem = with_hold_out(std::move(problem), *plan.boosting.seed, choices.has_value(), purpose);
    if (!problem.validation) plan.boosting.early_stopping = 0;
  }

  RowVector<float>& weights = problem.training.data.targets.weights;
  std::optional<RowVector<float>> plain_weights;
  if (!plan.task.class_weight->empty()) plain_weights = weights;
  std::optional<Calibration> calibration;
  if (*plan.task.calibrate) calibration.emplace(plan, problem);
  if (resumed && resumed->has_other_rules()) {
    prepare_to_resume(*resumed, plan, problem, device);
  } else {
    prepare(plan, problem, device);
  }
  if (purpose == Run::final && plan.has_pairs) log_pairs(problem.start.schema);

  pacer.start_rounds(calibration ? calibration->refits() : 0);
  const bool saves_choices = choices && !plan.boosting.checkpoint->empty();
  Boosted boosted = boost(plan, problem, device, purpose, pacer,
                          saves_choices ? encode_choices(*choices) : "", std::move(resumed));
  plan.boosting.work_limit = pacer.limit().spelt();
  const bool was_cut = !plan.boosting.work_limit->empty();
  if (purpose == Run::final && is_timed && (was_cut || *plan.boosting.automatic)) {
    log_config(was_cut ? "time_limit cut the work short" : chosen, config_of(plan, choices, 0));
  }
  boosted.model.settings =
      config_of(plan, choices, problem.start.trees.size() / boosted.model.outputs());

  std::optional<Examples> held_out;
  if (choices && pacer.limit().rounds.value_or(UINT32_MAX) >= choices->least_rounds) {
    held_out = std::move(choices->held_out);
  }
  if (purpose == Run::final && choices && was_cut && !held_out && !problem.validation) {
    log::warning(
        "the work was cut too short to judge this model on held-out rows, so it has no estimate, "
        "intervals or solved threshold; give it more time, or --valid");
  }
  if (held_out) add_pair_features(problem, held_out->data.bins);
  if (calibration) {
    std::move(*calibration)
        .apply(plan, problem, device, boosted,
               held_out ? std::span(held_out->margins) : std::span<double>());
  }
  if (plain_weights) weights = std::move(*plain_weights);
  if (problem.validation) held_out = watched_rows(plan, problem, boosted.margins);
  return {std::move(boosted), std::move(plan), std::move(problem), std::move(held_out)};
}

RowVector<double> margins_on(Fitted fitted, Examples others, Device& device) {
  const Model& model = fitted.model;
  Problem& problem = fitted.problem;
  add_pair_features(problem, others.data.bins);
  add_lookup_features(problem, others.data);
  problem.start.intercepts = model.intercepts;
  problem.training = std::move(others);
  problem.validation.reset();

  BoostingRun run(fitted.plan, problem, device);
  run.replay(model);
  const std::span<const double> margins = run.margins(RowSet::training);
  return {margins.begin(), margins.end()};
}

}  // namespace boostbin
