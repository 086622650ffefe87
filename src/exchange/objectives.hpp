#pragma once

// What XGBoost and LightGBM call the objectives.

#include <array>
#include <span>
#include <string_view>

#include "boostbin/parameters.hpp"

namespace boostbin {

/// The two objectives turn a margin into the same prediction.
struct ObjectiveName {
  std::string_view name;
  ObjectiveKind kind;
  /// Whether they also reduce the same loss, which matters only to metrics and further training.
  bool same_loss = true;
};

// Export takes the first entry with a kind, and import the first with a name.

constexpr std::array<ObjectiveName, 19> xgboost_objectives{{
    {"reg:squarederror", ObjectiveKind::squared},
    {"reg:absoluteerror", ObjectiveKind::absolute},
    {"reg:pseudohubererror", ObjectiveKind::huber, false},
    {"reg:quantileerror", ObjectiveKind::quantile},
    {"count:poisson", ObjectiveKind::poisson},
    {"reg:gamma", ObjectiveKind::gamma},
    {"reg:tweedie", ObjectiveKind::tweedie},
    {"binary:logistic", ObjectiveKind::binary},
    {"multi:softprob", ObjectiveKind::multiclass},
    {"rank:ndcg", ObjectiveKind::lambdarank},
    {"survival:cox", ObjectiveKind::cox},
    {"reg:linear", ObjectiveKind::squared},
    {"reg:logistic", ObjectiveKind::binary},
    {"multi:softmax", ObjectiveKind::multiclass},
    {"reg:squaredlogerror", ObjectiveKind::squared, false},
    {"binary:logitraw", ObjectiveKind::squared, false},
    {"rank:pairwise", ObjectiveKind::lambdarank, false},
    {"rank:map", ObjectiveKind::lambdarank, false},
    {"survival:aft", ObjectiveKind::gamma, false},
}};

constexpr std::array<ObjectiveName, 16> lightgbm_objectives{{
    {"regression", ObjectiveKind::squared},
    {"regression_l1", ObjectiveKind::absolute},
    {"huber", ObjectiveKind::huber},
    {"quantile", ObjectiveKind::quantile},
    {"poisson", ObjectiveKind::poisson},
    {"gamma", ObjectiveKind::gamma},
    {"tweedie", ObjectiveKind::tweedie},
    {"binary", ObjectiveKind::binary},
    {"multiclass", ObjectiveKind::multiclass},
    {"lambdarank", ObjectiveKind::lambdarank},
    {"poisson", ObjectiveKind::cox, false},
    {"cross_entropy", ObjectiveKind::binary},
    {"fair", ObjectiveKind::absolute, false},
    {"mape", ObjectiveKind::absolute, false},
    {"rank_xendcg", ObjectiveKind::lambdarank, false},
    {"custom", ObjectiveKind::squared, false},
}};

/// Both log a change of loss.
std::string_view exported_objective(std::span<const ObjectiveName> names, ObjectiveKind kind);
/// Throws `DataError` for a name that is not listed.
ObjectiveKind imported_objective(std::span<const ObjectiveName> names, std::string_view name);

}  // namespace boostbin
