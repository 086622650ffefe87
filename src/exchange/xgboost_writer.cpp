#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "exchange/code_table.hpp"
#include "exchange/formats.hpp"
#include "exchange/json.hpp"
#include "exchange/objectives.hpp"
#include "exchange/rewrite.hpp"
#include "exchange/text.hpp"
#include "exchange/thresholds.hpp"
#include "task/link.hpp"

namespace boostbin {
namespace {

constexpr uint32_t xgboost_no_parent = 0x7fff'ffff;

std::string xgboost_statistic(double number) {
  constexpr double largest = std::numeric_limits<float>::max();
  return json_float(static_cast<float>(std::clamp(number, -largest, largest)));
}

/// XGBoost sends a listed category right, and a number left when it is below the threshold.
void use_xgboost_rules(Tree& tree) {
  for (size_t index = 0; index < tree.size(); ++index) {
    Node& node = tree[index];
    if (node.is_leaf()) {
      node.threshold = static_cast<float>(node.value);
      if (std::isinf(node.threshold)) throw DataError("a leaf is too large for XGBoost's float32");
    } else if (lists_categories(node)) {
      swap_children(tree, index);
    } else if (node.threshold == infinite_float) {
      // No threshold has every number below it, but this one has none.
      node.threshold = -infinite_float;
      swap_children(tree, index);
    } else {
      node.threshold = float_above(node.threshold);
    }
  }
}

std::string xgboost_sets(const Tree& tree) {
  std::vector<uint32_t> categories;
  std::vector<size_t> nodes;
  std::vector<size_t> starts;
  std::vector<size_t> sizes;
  for (size_t index = 0; index < tree.size(); ++index) {
    if (!lists_categories(tree[index])) continue;
    nodes.push_back(index);
    starts.push_back(categories.size());
    tree[index].categories.for_each([&](uint32_t category) { categories.push_back(category); });
    sizes.push_back(categories.size() - starts.back());
  }
  return fmt::format(R"("categories":[{}],"categories_nodes":[{}],"categories_segments":[{}],)"
                     R"("categories_sizes":[{}])",
                     listed(categories, ","), listed(nodes, ","), listed(starts, ","),
                     listed(sizes, ","));
}

std::string xgboost_tree(Tree& tree, size_t id, size_t features) {
  use_xgboost_rules(tree);
  std::vector<uint32_t> parents(tree.size(), xgboost_no_parent);
  for (uint32_t index = 0; index < tree.size(); ++index) {
    if (!tree[index].is_leaf()) parents[tree[index].left] = parents[tree[index].left + 1] = index;
  }
  std::string text = fmt::format(
      R"({{"id":{},"tree_param":{{"num_deleted":"0","num_feature":"{}","num_nodes":"{}",)"
      R"("size_leaf_vector":"1"}},"parents":[{}],"base_weights":[{}],{})",
      id, features, tree.size(), listed(parents, ","),
      listed(mean_values(tree), ",", xgboost_statistic), xgboost_sets(tree));
  const auto add = [&](std::string_view key, auto&& text_of) {
    text += fmt::format(R"(,"{}":[{}])", key, listed(tree, ",", text_of));
  };
  add("left_children", [](const Node& node) { return node.is_leaf() ? -1 : int64_t{node.left}; });
  add("right_children",
      [](const Node& node) { return node.is_leaf() ? -1 : int64_t{node.left} + 1; });
  add("split_indices", [](const Node& node) { return node.feature; });
  add("split_type", lists_categories);
  add("split_conditions", [](const Node& node) { return json_float(node.threshold); });
  add("default_left", [](const Node& node) { return node.missing_goes_left; });
  add("loss_changes", [](const Node& node) { return xgboost_statistic(node.gain); });
  add("sum_hessian", [](const Node& node) { return xgboost_statistic(node.cover); });
  return text + '}';
}

/// The names of the categories, by which XGBoost recodes a data frame.
std::string xgboost_categories(const std::vector<Column>& inputs) {
  std::vector<size_t> segments{0};
  std::vector<size_t> sorted;
  const std::string encodings = listed(inputs, ",", [&](const Column& column) {
    std::vector<size_t> offsets(column.categories.empty() ? 0 : 1);
    std::string bytes;
    for (const std::string& name : column.categories) {
      bytes += name;
      offsets.push_back(bytes.size());
    }
    // The names are already in order.
    for (size_t code = 0; code < column.categories.size(); ++code) sorted.push_back(code);
    segments.push_back(sorted.size());
    return fmt::format(R"({{"offsets":[{}],"values":[{}]}})", listed(offsets, ","),
                       listed(bytes, ",", [](char byte) { return static_cast<int8_t>(byte); }));
  });
  if (sorted.empty()) return R"({"enc":[],"feature_segments":[],"sorted_idx":[]})";
  return fmt::format(R"({{"enc":[{}],"feature_segments":[{}],"sorted_idx":[{}]}})", encodings,
                     listed(segments, ","), listed(sorted, ","));
}

std::string xgboost_booster(Model& model, const std::vector<Column>& inputs) {
  std::string trees;
  std::vector<size_t> outputs;
  std::vector<size_t> rounds{0};
  for (size_t id = 0; id < model.trees.size(); ++id) {
    trees += (id == 0 ? "\n" : ",\n") + xgboost_tree(model.trees[id], id, inputs.size());
    outputs.push_back(id % model.outputs());
    if (outputs.back() + 1 == model.outputs()) rounds.push_back(id + 1);
  }
  return fmt::format(
      R"({{"name":"gbtree","model":{{"cats":{},"gbtree_model_param":{{"num_parallel_tree":"1",)"
      R"("num_trees":"{}"}},"iteration_indptr":[{}],"tree_info":[{}],"trees":[{}]}}}})",
      xgboost_categories(inputs), model.trees.size(), listed(rounds, ","), listed(outputs, ","),
      trees);
}

std::string xgboost_objective(const Model& model, const TaskParameters& task) {
  const ForeignObjective& objective = exported_objective(Tool::xgboost, model.objective);
  std::string name = fmt::format(R"("name":"{}")", objective.name);
  if (objective.group.empty()) return name;
  const double number =
      model.task().kind == TaskKind::multiclass ? model.outputs() : loss_parameter(model, task);
  return fmt::format(
      R"({},"{}":{{"{}":"{}"}})", name, objective.group, objective.key,
      objective.fixed_value.empty() ? fmt::format("{}", number) : objective.fixed_value);
}

}  // namespace

std::string write_xgboost(ExportedModel model, const TaskParameters& task) {
  // In `base_score` an intercept would pass through the link in float32, and be dropped for any
  // row that has a `base_margin`.
  fold_intercepts(model);
  list_categories_against_missing(model);
  const bool is_multiclass = model.task().kind == TaskKind::multiclass;
  const std::vector<Column> inputs = input_columns(model);
  const auto type_of = [](const Column& column) {
    return column.type == ColumnType::category ? R"("c")" : R"("float")";
  };
  // A matrix that XGBoost reads from LibSVM has no names, and a model with names would refuse it.
  const bool has_names = !model.schema.roles.label.empty();
  // XGBoost's dumps use these characters, so its matrices refuse them in names.
  const Names names = has_names ? input_names(model, "[]<") : Names{};
  return fmt::format(
      R"({{"version":[3,2,0],"learner":{{"objective":{{{}}},"learner_model_param":{{)"
      R"("base_score":"{}","boost_from_average":"0","num_class":"{}","num_feature":"{}",)"
      R"("num_target":"1"}},"feature_names":{},"feature_types":[{}],"attributes":{{"{}":{}}},)"
      R"("gradient_booster":{}}}}})"
      "\n",
      xgboost_objective(model, task), real_text(apply_link(model.task().link, 0.0)),
      is_multiclass ? model.outputs() : 0, inputs.size(), json_texts(names),
      listed(inputs, ",", type_of), code_table_key, json_text(code_table(model)),
      xgboost_booster(model, inputs));
}

}  // namespace boostbin
