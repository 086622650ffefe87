#pragma once

// What XGBoost and LightGBM call the objectives. One that has no name there is refused.

#include <cstdint>
#include <string_view>

#include "model/model.hpp"

namespace boostbin {

enum class Tool : uint8_t { xgboost, lightgbm };

inline std::string_view name_of(Tool tool) {
  return tool == Tool::xgboost ? "XGBoost" : "LightGBM";
}

/// Another tool's objective that turns a margin into the same prediction as `ours`.
struct ForeignObjective {
  std::string_view name;
  ObjectiveKind ours;
  /// The key of the loss's parameter, and for XGBoost the group that holds it.
  std::string_view key;
  std::string_view group;
  /// What to write for a key that XGBoost requires and boostbin has no use for.
  std::string_view fixed_value;
  /// Whether both reduce the same loss, which matters only to metrics and further training.
  bool same_loss = true;
};

/// Both log a change of loss, and throw `DataError` where there is no counterpart.
const ForeignObjective& exported_objective(Tool tool, ObjectiveKind ours);
const ForeignObjective& imported_objective(Tool tool, std::string_view name);

/// The quantile, the Huber delta or the Tweedie power.
double loss_parameter(const Model& model, const TaskParameters& task);

}  // namespace boostbin
