#include "exchange/objectives.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "boostbin/error.hpp"
#include "runtime/log.hpp"
#include "text/cells.hpp"

namespace boostbin {
namespace {

// Export takes the first entry for one of ours, and import the first with a name.
std::span<const ForeignObjective> objectives_of(Tool tool) {
  using enum ObjectiveKind;
  static constexpr auto xgboost = std::to_array<ForeignObjective>({
      {"reg:squarederror", squared, "scale_pos_weight", "reg_loss_param", "1"},
      {"reg:absoluteerror", absolute},
      {"reg:pseudohubererror", huber, "huber_slope", "pseudo_huber_param", "", false},
      {"reg:quantileerror", quantile, "quantile_alpha", "quantile_loss_param"},
      {"count:poisson", poisson, "max_delta_step", "poisson_regression_param", "0.7"},
      {"reg:gamma", gamma, "scale_pos_weight", "reg_loss_param", "1"},
      {"reg:tweedie", tweedie, "tweedie_variance_power", "tweedie_regression_param"},
      {"binary:logistic", binary, "scale_pos_weight", "reg_loss_param", "1"},
      {"multi:softprob", multiclass, "num_class", "softmax_multiclass_param"},
      {"rank:ndcg", lambdarank, "lambdarank_pair_method", "lambdarank_param", "topk"},
      {"survival:cox", cox},
      {"reg:linear", squared},
      {"reg:logistic", binary},
      {"multi:softmax", multiclass},
      {.name = "reg:squaredlogerror", .ours = squared, .same_loss = false},
      {.name = "reg:expectileerror", .ours = squared, .same_loss = false},
      {.name = "binary:logitraw", .ours = squared, .same_loss = false},
      {.name = "rank:pairwise", .ours = lambdarank, .same_loss = false},
      {.name = "rank:map", .ours = lambdarank, .same_loss = false},
      {.name = "survival:aft", .ours = gamma, .same_loss = false},
  });
  static constexpr auto lightgbm = std::to_array<ForeignObjective>({
      {"regression", squared},
      {"regression_l1", absolute},
      {"huber", huber, "alpha"},
      {"quantile", quantile, "alpha"},
      {"poisson", poisson},
      {"gamma", gamma},
      {"tweedie", tweedie, "tweedie_variance_power"},
      {"binary", binary},
      {"multiclass", multiclass},
      {"lambdarank", lambdarank},
      {"cross_entropy", binary},
      {"xentropy", binary},
      {.name = "poisson", .ours = cox, .same_loss = false},
      {.name = "fair", .ours = absolute, .same_loss = false},
      {.name = "mape", .ours = absolute, .same_loss = false},
      {.name = "rank_xendcg", .ours = lambdarank, .same_loss = false},
      {.name = "custom", .ours = squared, .same_loss = false},
  });
  if (tool == Tool::xgboost) return xgboost;
  return lightgbm;
}

void log_change_of_loss(std::string_view from, std::string_view to) {
  log::info("the objective {} becomes {}, which predicts the same but has another loss", from, to);
}

}  // namespace

const ForeignObjective& exported_objective(Tool tool, ObjectiveKind ours) {
  const auto all = objectives_of(tool);
  const auto entry = std::ranges::find(all, ours, &ForeignObjective::ours);
  if (entry == all.end()) {
    throw DataError(fmt::format("{} has no objective like {}", name_of(tool), name_of(ours)),
                    "export to onnx or c");
  }
  if (!entry->same_loss) log_change_of_loss(name_of(ours), entry->name);
  return *entry;
}

const ForeignObjective& imported_objective(Tool tool, std::string_view name) {
  const auto all = objectives_of(tool);
  const auto entry = std::ranges::find(all, name, &ForeignObjective::name);
  if (entry == all.end()) {
    throw DataError(fmt::format("the objective {} cannot be imported", shown(name)),
                    "no objective of boostbin turns a margin into the same prediction");
  }
  if (!entry->same_loss) log_change_of_loss(name, name_of(entry->ours));
  return *entry;
}

double loss_parameter(const Model& model, const TaskParameters& task) {
  if (model.task().kind == TaskKind::quantiles) return model.quantiles[0];
  return model.task().link == Link::log ? *task.tweedie_power : *task.huber_delta;
}

}  // namespace boostbin
