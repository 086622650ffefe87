#include "training/defaults.hpp"

#include <fmt/core.h>

#include <string_view>

#include "boostbin/error.hpp"
#include "config/settings.hpp"
#include "objective/objective.hpp"

namespace boostbin {
namespace {

template <typename T>
void inherit(std::string_view key, const Setting<T>& from, Setting<T>& to) {
  if (!from.given()) return;
  if (to.given() && *to != *from) {
    throw UsageError(fmt::format("{} differs from that of init_model", key),
                     fmt::format("leave {} out, or train a new model", key));
  }
  to = *from;
}

}  // namespace

void inherit_settings(const Model& initial, Parameters& parameters) {
  const Parameters before = parse_settings(initial.settings);
  inherit("objective", before.task.objective, parameters.task.objective);
  inherit("quantiles", before.task.quantiles, parameters.task.quantiles);
  inherit("label", before.columns.label, parameters.columns.label);
  inherit("positive", before.columns.positive, parameters.columns.positive);
  inherit("offset", before.columns.offset, parameters.columns.offset);
  inherit("exposure", before.columns.exposure, parameters.columns.exposure);
  inherit("missing", before.cells.missing, parameters.cells.missing);
  inherit("absent", before.cells.absent, parameters.cells.absent);
  inherit("date_format", before.cells.date_format, parameters.cells.date_format);
  parameters.task.huber_delta.suggest(*before.task.huber_delta);
  parameters.task.tweedie_power.suggest(*before.task.tweedie_power);
  parameters.task.class_weight.suggest(*before.task.class_weight);
  parameters.tree.monotone.suggest(*before.tree.monotone);
  parameters.tree.interactions.suggest(*before.tree.interactions);
}

void settle_defaults(ObjectiveKind objective, Parameters& parameters) {
  parameters.task.objective = objective;
  parameters.boosting.automatic.suggest(!parameters.boosting.rounds.given());
  TreeParameters& tree = parameters.tree;
  tree.max_step.suggest(default_max_step(objective));
  if (*tree.max_leaves > 0) {
    tree.growth.suggest(Growth::leaf);
    tree.max_depth.suggest(0);
  }

  // With no sampling at all, a forest would be one tree many times over.
  SamplingParameters& sampling = parameters.sampling;
  const bool samples = sampling.subsample.given() || sampling.colsample_tree.given() ||
                       sampling.colsample_level.given() || sampling.colsample_node.given();
  if (*parameters.boosting.booster == Booster::forest && !samples) {
    sampling.subsample.suggest(0.632);
    sampling.colsample_node.suggest(0.5);
  }
}

}  // namespace boostbin
