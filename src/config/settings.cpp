#include "config/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <map>
#include <variant>
#include <vector>

#include "boostbin/error.hpp"
#include "config/byte_size.hpp"
#include "config/decision_rule.hpp"
#include "config/derive.hpp"
#include "config/keys.hpp"
#include "config/parameter_reader.hpp"
#include "config/values.hpp"
#include "config/work_limit.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

void check_keys(Parameters parameters) {
  const auto& objective = parameters.task.objective;
  for (const Key& key : keys_of(parameters)) {
    try {
      check_value(key);
      if (key.shapes_model()) value_toml(key);  // A model must be able to record it.
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}: {}", key.name, error.what()), error.remedy());
    }
    if (!key.objective || !key.given() || is_unset(key) || *objective == key.objective) continue;
    // A column's role can settle an objective that is left out, but a number cannot.
    if (!objective.given() && key.holds<std::string>()) continue;
    throw UsageError(
        fmt::format("{} applies only to the {} objective", key.name, name_of(*key.objective)),
        fmt::format("pass --objective {}, or leave {} out", name_of(*key.objective), key.name));
  }
}

void check_objective_reads(const Parameters& parameters, std::string_view name,
                           std::initializer_list<ObjectiveKind> readers) {
  const auto& objective = parameters.task.objective;
  if (!objective.given() || std::ranges::count(readers, *objective) > 0) return;
  throw UsageError(fmt::format("{} does not apply to the {} objective", name, name_of(*objective)),
                   fmt::format("leave {} out, or choose another objective", name));
}

void check_task(const Parameters& parameters) {
  using enum ObjectiveKind;
  const std::vector<double>& quantiles = *parameters.task.quantiles;
  if (quantiles.empty() ||
      !std::ranges::all_of(quantiles, [](double level) { return level > 0 && level < 1; }) ||
      std::ranges::adjacent_find(quantiles, std::greater_equal()) != quantiles.end()) {
    throw UsageError("quantiles: they must differ, and rise from above 0 to below 1",
                     "write them as in 0.1,0.5,0.9");
  }
  if (!parameters.task.class_weight->empty()) {
    check_objective_reads(parameters, "class_weight", {binary, multiclass});
  }
  if (*parameters.tree.class_trees == ClassTrees::shared &&
      *parameters.boosting.booster == Booster::forest) {
    throw UsageError("class_trees: a forest grows a tree for each class",
                     "leave out --class-trees shared, or --booster forest");
  }
  if (!parameters.columns.exposure->empty()) {
    check_objective_reads(parameters, "exposure", {poisson, gamma, tweedie, cox});
  }
}

void check_roles(const ColumnParameters& columns) {
  using Roles = std::map<std::string, std::string_view>;
  const auto claim = [](Roles& roles, const std::string& column, std::string_view role) {
    const std::string_view earlier = roles.try_emplace(column, role).first->second;
    if (column.empty() || earlier == role) return;
    throw UsageError(fmt::format("column '{}' is named by both {} and {}", column, earlier, role),
                     "keep one of them");
  };
  Roles types;
  for (const std::string& column : *columns.categorical) claim(types, column, "categorical");
  for (const std::string& column : *columns.numeric) claim(types, column, "numeric");
  for (const std::string& column : *columns.text) claim(types, column, "text");
  // Other roles may share a column: exposure often serves as the weight too.
  Roles roles{{*columns.label, "label"}};
  claim(roles, *columns.group, "group");
  claim(roles, *columns.event, "event");
  roles = {{*columns.label, "label"}};
  claim(roles, *columns.offset, "offset");
  claim(roles, *columns.exposure, "exposure");
  roles = {{*columns.label, "label"}};
  for (const std::string& column : *columns.ignore) claim(roles, column, "ignore");
}

void check_validation(const ValidationParameters& keys) {
  const bool has_units = !keys.fold_by->empty() && *keys.fold_by != "none";
  if (keys.time->empty() ? has_units && *keys.in_order : has_units || *keys.in_order) {
    throw UsageError("--fold-by, --time and --in-order each decide the folds", "keep one of them");
  }
}

void check_run(const Parameters& parameters) {
  const std::string& device = *parameters.machine.device;
  const bool numbered = device.starts_with("cuda:") && device.size() > 5 && device.size() < 10 &&
                        device.find_first_not_of("0123456789", 5) == std::string::npos;
  if (device != "cpu" && device != "cuda" && !numbered) {
    throw UsageError(fmt::format("device: '{}' is not cpu, cuda or cuda:N", device));
  }
  if (!parameters.machine.memory_limit->empty()) parse_byte_size(*parameters.machine.memory_limit);
  const BoostingParameters& boosting = parameters.boosting;
  if (boosting.checkpoint->empty() && (*boosting.resume || boosting.checkpoint_every.given())) {
    throw UsageError(
        fmt::format("{} needs a checkpoint", *boosting.resume ? "resume" : "checkpoint_every"),
        "name its file with --checkpoint");
  }
  if (std::ranges::count(*parameters.data, "-") + std::ranges::count(*parameters.valid, "-") > 1) {
    throw UsageError("standard input is named twice, but can be read only once");
  }
}

bool is_recorded(const Key& key, const Parameters& parameters) {
  return key.shapes_model() && (!key.objective || key.objective == *parameters.task.objective);
}

/// Any other key is left out at its default, so that a new key changes no model that does not use
/// it, and an older release can still read that model. Never add to this list.
bool is_always_recorded(const Key& key) {
  return is_spelling_of(
      key.name, "",
      "missing absent objective quantiles huber_delta tweedie_power rounds learning_rate "
      "early_stopping booster seed growth max_depth max_leaves max_bins l1 l2 min_child_weight "
      "min_leaf_rows min_gain max_step categories subsample sampling colsample_tree "
      "colsample_level colsample_node");
}

/// `other` is the same key of other parameters.
bool has_same_value(const Key& key, const Key& other) {
  return std::visit(
      [&]<typename T>(T* setting) { return **setting == **std::get<T*>(other.field); }, key.field);
}

std::string assignment(const Key& key) { return fmt::format("{} = {}", key.name, value_toml(key)); }

bool is_chosen(const Key& key) {
  return is_spelling_of(
      key.name, "",
      "derive calibrate rounds learning_rate early_stopping growth max_depth max_leaves thresholds "
      "l2 min_child_weight categories class_trees no_split subsample subsample_every row_turns "
      "refit_leaves sampling colsample_tree colsample_level colsample_node");
}

std::string recorded_keys(Parameters parameters, bool (*is_wanted)(const Key&)) {
  Parameters defaults;
  const std::vector<Key> usual = keys_of(defaults);
  std::string toml;
  for (size_t place = 0; const Key& key : keys_of(parameters)) {
    const bool is_default = has_same_value(key, usual[place++]);
    // To give such a key its default keeps `auto` from choosing it.
    const bool binds_auto = is_automatic(parameters.boosting) && is_chosen(key) && key.given();
    const bool is_needed = !is_default || is_always_recorded(key) || binds_auto;
    if (is_recorded(key, parameters) && is_needed && is_wanted(key)) toml += assignment(key) + '\n';
  }
  return toml;
}

}  // namespace

bool is_automatic(const BoostingParameters& boosting) {
  return boosting.automatic.given() ? *boosting.automatic : !boosting.rounds.given();
}

void validate(const Parameters& parameters) {
  check_keys(parameters);
  check_task(parameters);
  check_roles(parameters.columns);
  derive_of(parameters);
  decision_rule_of(parameters.task);
  work_limit_of(parameters.boosting);
  check_validation(parameters.validation);
  check_run(parameters);
}

std::string settings_toml(const Parameters& parameters) {
  return recorded_keys(parameters, [](const Key& /*key*/) { return true; });
}

std::string automatic_settings_toml(const Parameters& parameters) {
  return "auto = true\n" +
         recorded_keys(parameters, [](const Key& key) { return key.given() || !is_chosen(key); });
}

std::string chosen_settings(const Parameters& parameters, const Parameters& others) {
  Parameters current = parameters;
  Parameters compared = others;
  const std::vector<Key> other_keys = keys_of(compared);
  Names assignments;
  for (size_t place = 0; const Key& key : keys_of(current)) {
    const bool differs = !has_same_value(key, other_keys[place++]);
    if (differs && is_chosen(key))
      assignments.push_back(fmt::format("{} {}", key.name, value_toml(key)));
  }
  return joined(assignments, ", ");
}

std::string first_difference(Parameters settings, Parameters others) {
  const std::vector<Key> other_keys = keys_of(others);
  for (size_t place = 0; const Key& key : keys_of(settings)) {
    const bool differs = !has_same_value(key, other_keys[place++]);
    if (differs && is_recorded(key, settings)) return assignment(key);
  }
  return {};
}

Parameters filled_from(Parameters parameters, Parameters settings) {
  const std::vector<Key> sources = keys_of(settings);
  for (size_t place = 0; const Key& key : keys_of(parameters)) {
    const KeyField source = sources[place++].field;
    if (!key.shapes_model()) continue;
    std::visit([&]<typename T>(T* setting) { setting->suggest(**std::get<T*>(source)); },
               key.field);
  }
  return parameters;
}

std::string settings_as_given(const Parameters& parameters) {
  Parameters current = parameters;
  std::string text;
  for (const Key& key : keys_of(current)) {
    if (key.given() && (key.shapes_model() || key.scope == KeyScope::dialect)) {
      text += assignment(key) + '\n';
    }
  }
  return text;
}

Parameters parse_settings(std::string_view toml) {
  ParameterReader reader;
  reader.read_text(toml, "settings");
  return reader.parameters();
}

}  // namespace boostbin
