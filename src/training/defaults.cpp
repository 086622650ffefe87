#include "training/defaults.hpp"

#include "objective/objective.hpp"
#include "runtime/log.hpp"

namespace boostbin {
namespace {

void resolve_forest(Parameters& parameters) {
  if (*parameters.boosting.early_stopping > 0) {
    log::warning("early_stopping is off: a forest is the mean of all its rounds");
    parameters.boosting.early_stopping = 0;
  }
  // With no sampling at all, a forest would be one tree many times over.
  SamplingParameters& sampling = parameters.sampling;
  if (sampling.subsample.given() || sampling.colsample_tree.given() ||
      sampling.colsample_level.given() || sampling.colsample_node.given()) {
    return;
  }
  sampling.subsample.suggest(0.632);
  sampling.colsample_node.suggest(0.5);
}

}  // namespace

bool is_automatic(const BoostingParameters& boosting) {
  return boosting.automatic.given() ? *boosting.automatic : !boosting.rounds.given();
}

void resolve_defaults(ObjectiveKind objective, Parameters& parameters) {
  parameters.task.objective = objective;
  parameters.boosting.automatic.suggest(is_automatic(parameters.boosting));
  TreeParameters& tree = parameters.tree;
  if (*tree.max_leaves > 0) {
    tree.growth.suggest(Growth::leaf);
    tree.max_depth.suggest(0);
  }
  if (*parameters.boosting.booster == Booster::forest) {
    resolve_forest(parameters);
  } else {
    tree.max_step.suggest(default_max_step(objective));
  }
}

}  // namespace boostbin
