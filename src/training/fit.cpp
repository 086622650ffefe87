#include "training/fit.hpp"

#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <utility>

#include "automatic/automatic.hpp"
#include "boosting/boosting_run.hpp"
#include "boosting/memory_budget.hpp"
#include "config/settings.hpp"
#include "features/target_encoding.hpp"
#include "folds/stratified.hpp"
#include "objective/objective.hpp"
#include "runtime/log.hpp"

namespace boostbin {
namespace {

void log_settings(const Parameters& parameters) {
  log::info("# auto chose the settings that were not given. As a config, these repeat the run:");
  std::istringstream lines(settings_toml(parameters));
  for (std::string line; std::getline(lines, line);) log::info("{}", line);
}

void find_rows_to_stop_by(Parameters& parameters, Problem& problem, Run run) {
  const uint32_t rows = problem.training.data.targets.all_rows();
  hold_out_validation(problem, *parameters.boosting.seed);
  if (!problem.validation) {
    parameters.boosting.early_stopping = 0;
    if (run == Run::trial) return;
    log::warning("early_stopping is off: with one {}, there is nothing to hold out",
                 problem.training.data.targets.groups.empty() ? "row" : "query");
  } else if (run == Run::final) {
    log::info("holding out {} of {} rows for early stopping, as there is no --valid",
              problem.validation->data.targets.all_rows(), rows);
  }
}

}  // namespace

Boosted learn(Parameters& parameters, Problem& problem, Device& device, Run run) {
  if (*parameters.boosting.automatic) {
    choose_settings(parameters, problem, device);
    if (run == Run::final) log_settings(parameters);
    require_room_for_choice(parameters, problem, device);
  }
  if (*parameters.boosting.early_stopping > 0 && !problem.validation) {
    find_rows_to_stop_by(parameters, problem, run);
  }

  Targets& targets = problem.training.data.targets;
  std::optional<RowVector<float>> plain_weights;
  if (!parameters.task.class_weight->empty()) plain_weights = targets.weights;
  apply_class_weights(parameters.task, problem.start.schema.classes, targets);
  add_target_encodings(parameters, problem, device);
  Boosted boosted = boost(parameters, problem, device, run);
  if (plain_weights) targets.weights = std::move(*plain_weights);
  return boosted;
}

Scored learn_and_score(Parameters parameters, Problem problem, Examples others, Device& device) {
  const Model model = learn(parameters, problem, device, Run::trial).model;
  add_lookup_features(problem, others.data);
  problem.start.intercepts = model.intercepts;
  problem.training = std::move(others);
  problem.validation.reset();

  BoostingRun maker(parameters, problem, device);
  for (size_t tree = problem.start.trees.size(); tree < model.trees.size();
       tree += model.outputs()) {
    maker.replay_round(std::span(model.trees).subspan(tree, model.outputs()));
  }
  const std::span<const double> margins = maker.scores(RowSet::training);
  return {parameters, model.rounds(), {margins.begin(), margins.end()}};
}

}  // namespace boostbin
