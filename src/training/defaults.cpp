#include "training/defaults.hpp"

#include "objective/objective.hpp"
#include "runtime/log.hpp"

namespace boostbin {
namespace {

/// With no sampling at all, a forest would be one tree many times over.
SamplingParameters forest_sampling(SamplingParameters sampling) {
  if (!sampling.subsample.given() && !sampling.colsample_tree.given() &&
      !sampling.colsample_level.given() && !sampling.colsample_node.given()) {
    sampling.subsample.suggest(0.632);
    sampling.colsample_node.suggest(0.5);
  }
  return sampling;
}

}  // namespace

bool is_automatic(const BoostingParameters& boosting) {
  return boosting.automatic.given() ? *boosting.automatic : !boosting.rounds.given();
}

Plan make_plan(const Parameters& parameters, ObjectiveKind objective) {
  Plan plan{parameters};
  plan.task.objective = objective;
  plan.boosting.automatic.suggest(is_automatic(plan.boosting));
  if (*plan.tree.max_leaves > 0) {
    plan.tree.growth.suggest(Growth::leaf);
    plan.tree.max_depth.suggest(0);
  }
  if (*plan.boosting.booster != Booster::forest) {
    plan.tree.max_step.suggest(default_max_step(objective));
    return plan;
  }
  plan.sampling = forest_sampling(plan.sampling);
  if (*plan.boosting.early_stopping > 0) {
    log::warning("early_stopping is off: a forest is the mean of all its rounds");
    plan.boosting.early_stopping = 0;
  }
  return plan;
}

}  // namespace boostbin
