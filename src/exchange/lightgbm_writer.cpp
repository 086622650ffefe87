#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/ranked_cells.hpp"
#include "exchange/code_table.hpp"
#include "exchange/formats.hpp"
#include "exchange/json.hpp"
#include "exchange/objectives.hpp"
#include "exchange/rewrite.hpp"
#include "exchange/text.hpp"
#include "exchange/thresholds.hpp"

namespace boostbin {
namespace {

/// LightGBM weighs SHAP paths by counts of rows, which a model does not keep. Covers stand in for
/// them: as they are if they are whole, and otherwise scaled up so that rounding loses little.
std::vector<int64_t> lightgbm_counts(const Tree& tree) {
  constexpr double most = 1e9;
  double total = 0;
  bool whole = true;
  for (const Node& node : tree) {
    if (!node.is_leaf()) continue;
    total += std::abs(node.cover);
    whole = whole && node.cover == std::floor(node.cover);
  }
  const double scale = whole && total <= most ? 1 : most / total;
  std::vector<int64_t> counts(tree.size());
  for (size_t index = tree.size(); index-- > 0;) {
    const Node& node = tree[index];
    counts[index] = node.is_leaf() ? std::llround(std::fmax(node.cover * scale, 1))
                                   : counts[node.left] + counts[node.left + 1];
  }
  return counts;
}

double lightgbm_bound(const ExportedModel& model, const Node& split) {
  return model.compares_float64(split.feature)
             ? ranked_value(model.schema.columns[split.feature].edges, split.threshold)
             : lightgbm_threshold(split.threshold);
}

std::string lightgbm_tree(const ExportedModel& model, size_t id) {
  const Tree& tree = model.trees[id];
  // Splits and leaves are numbered apart, and a leaf is referred to by its complement.
  std::vector<size_t> splits;
  std::vector<size_t> leaves;
  std::vector<int64_t> references;
  std::vector<uint32_t> words;
  std::vector<size_t> boundaries{0};
  for (const Node& node : tree) {
    const size_t index = references.size();
    references.push_back(node.is_leaf() ? ~std::ssize(leaves) : std::ssize(splits));
    (node.is_leaf() ? leaves : splits).push_back(index);
    if (!lists_categories(node)) continue;
    words.insert(words.end(), node.categories.words().begin(), node.categories.words().end());
    boundaries.push_back(words.size());
  }

  std::string text =
      fmt::format("Tree={}\nnum_leaves={}\nnum_cat={}\n", id, leaves.size(), boundaries.size() - 1);
  const auto add = [&](std::string_view key, const std::vector<size_t>& nodes, auto&& text_of) {
    text += fmt::format("{}={}\n", key, listed(nodes, " ", text_of));
  };
  size_t sets = 0;
  add("split_feature", splits, [&](size_t node) { return tree[node].feature; });
  add("split_gain", splits, [&](size_t node) { return real_text(tree[node].gain); });
  add("threshold", splits, [&](size_t node) {
    return lists_categories(tree[node]) ? std::to_string(sets++)
                                        : real_text(lightgbm_bound(model, tree[node]));
  });
  add("decision_type", splits, [&](size_t node) {
    return lightgbm_nan_is_missing | (lists_categories(tree[node]) ? lightgbm_tests_set : 0) |
           (tree[node].missing_goes_left ? lightgbm_missing_go_left : 0);
  });
  add("left_child", splits, [&](size_t node) { return references[tree[node].left]; });
  add("right_child", splits, [&](size_t node) { return references[tree[node].left + 1]; });

  const std::vector<double> means = mean_values(tree);
  const std::vector<int64_t> counts = lightgbm_counts(tree);
  for (const auto& [kind, nodes] : {std::pair{"leaf", &leaves}, {"internal", &splits}}) {
    const std::string prefix = kind;
    add(prefix + "_value", *nodes, [&](size_t node) { return real_text(means[node]); });
    add(prefix + "_weight", *nodes, [&](size_t node) { return real_text(tree[node].cover); });
    add(prefix + "_count", *nodes, [&](size_t node) { return counts[node]; });
  }
  if (!words.empty()) {
    text += fmt::format("cat_boundaries={}\ncat_threshold={}\n", listed(boundaries, " "),
                        listed(words, " "));
  }
  return text + "is_linear=0\nshrinkage=1\n\n\n";
}

/// The values that a feature takes. A model does not keep the range of a number.
std::string lightgbm_feature_info(const Column& column) {
  if (column.type != ColumnType::category) return "[-inf:inf]";
  std::vector<int> codes(column.categories.size() + 1);
  std::iota(codes.begin(), codes.end(), -1);
  return listed(codes, ":");
}

/// What follows the objective's name.
std::string lightgbm_link(const Model& model) {
  if (model.task().link == Link::logit) return " sigmoid:1";
  return model.task().link == Link::softmax ? fmt::format(" num_class:{}", model.outputs()) : "";
}

}  // namespace

std::string write_lightgbm(ExportedModel model, const TaskParameters& task) {
  fold_intercepts(model);
  list_categories_against_missing(model);
  Names trees;
  for (size_t id = 0; id < model.trees.size(); ++id) trees.push_back(lightgbm_tree(model, id));
  const auto size_of = [](const std::string& text) { return text.size(); };
  const std::vector<Column> inputs = input_columns(model);
  Names category_lists;
  for (const Column& column : inputs) {
    if (column.type == ColumnType::category)
      category_lists.push_back(json_texts(column.categories));
  }
  const ForeignObjective& objective = exported_objective(Tool::lightgbm, model.objective);
  const std::string loss = fmt::format("parameters:\n[{}: {}]\n\nend of parameters\n\n",
                                       objective.key, loss_parameter(model, task));
  // Blanks part the names here, and LightGBM copies them into JSON with no escapes.
  const Names names = input_names(model, R"( "\)");
  return fmt::format(
      "tree\nversion=v4\nnum_class={0}\nnum_tree_per_iteration={0}\nlabel_index=0\n"
      "max_feature_idx={1}\nobjective={2}\nfeature_names={3}\nfeature_infos={4}\ntree_sizes={5}\n\n"
      "{6}end of trees\n\n{7}{8}:{9}\n\npandas_categorical:[{10}]\n",
      model.outputs(), inputs.size() - 1, std::string(objective.name) + lightgbm_link(model),
      listed(names, " "), listed(inputs, " ", lightgbm_feature_info), listed(trees, " ", size_of),
      listed(trees, ""), objective.key.empty() ? "" : loss, code_table_key, code_table(model),
      listed(category_lists, ","));
}

}  // namespace boostbin
