#include "task/traits.hpp"

#include <array>

namespace boostbin {
namespace {

// clang-format off
constexpr auto traits = std::to_array<TaskTraits>({
    {.name = "squared",
     .aliases = "reg:squarederror reg:linear regression regression_l2 squared_error l2 mse rmse "
                "mean_squared_error root_mean_squared_error l2_root",
     .metrics = "rmse mae r2"},
    {.name = "absolute",
     .aliases = "reg:absoluteerror regression_l1 absolute_error mean_absolute_error l1 mae",
     .metrics = "mae rmse", .sorts_rows = true},
    {.name = "huber", .metrics = "huber mae rmse", .sorts_rows = true},
    {.name = "quantile", .aliases = "reg:quantileerror", .metrics = "pinball",
     .kind = TaskKind::quantiles, .link = Link::sorted, .sorts_rows = true},
    {.name = "poisson", .aliases = "count:poisson", .metrics = "poisson_deviance rmse",
     .link = Link::log, .label_floor = LabelFloor::zero, .counts_events = true},
    {.name = "gamma", .aliases = "reg:gamma", .metrics = "gamma_deviance rmse",
     .link = Link::log, .label_floor = LabelFloor::above_zero},
    {.name = "tweedie", .aliases = "reg:tweedie", .metrics = "tweedie_deviance rmse",
     .link = Link::log, .label_floor = LabelFloor::zero, .counts_events = true},
    {.name = "binary", .aliases = "binary:logistic logloss", .metrics = "logloss auc accuracy",
     .kind = TaskKind::binary, .link = Link::logit, .counts_events = true},
    {.name = "multiclass", .aliases = "multi:softprob multi:softmax softmax",
     .metrics = "logloss accuracy", .kind = TaskKind::multiclass, .link = Link::softmax},
    {.name = "lambdarank", .aliases = "rank:ndcg lambdamart", .metrics = "ndcg@10 map",
     .kind = TaskKind::ranking, .label_floor = LabelFloor::zero},
    {.name = "cox", .aliases = "survival:cox", .metrics = "cox_loss concordance",
     .kind = TaskKind::survival, .link = Link::log, .label_floor = LabelFloor::zero,
     .sorts_rows = true, .counts_events = true},
});
// clang-format on

static_assert(traits.size() == static_cast<size_t>(last_objective) + 1);

}  // namespace

std::span<const TaskTraits> all_traits() { return traits; }

const TaskTraits& traits_of(ObjectiveKind objective) {
  return traits.at(static_cast<size_t>(objective));
}

}  // namespace boostbin
