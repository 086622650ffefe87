#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "exchange/formats.hpp"
#include "exchange/json.hpp"
#include "exchange/limits.hpp"
#include "exchange/objectives.hpp"
#include "exchange/thresholds.hpp"
#include "runtime/log.hpp"
#include "task/link.hpp"
#include "text/cells.hpp"
#include "text/limits.hpp"

namespace boostbin {
namespace {

size_t index_in(const JsonValue& value) { return value.whole(0, max_imported_index); }

/// XGBoost keeps a parameter as text, which holds a number or a list of them.
std::vector<JsonValue> xgboost_numbers(const JsonValue& group, std::string_view key) {
  const JsonValue value = group[key];
  if (value.is_number() || !value.text().starts_with('[')) return {value};
  return JsonValue::parse(value.text(), key).items();
}

void read_xgboost_sets(const JsonValue& source, ForeignTree& tree) {
  if (!source.has("categories_nodes")) return;
  const JsonValue nodes = source["categories_nodes"];
  const JsonValue categories = source["categories"];
  size_t end = 0;
  for (size_t set = 0; set < nodes.size(); ++set) {
    ForeignNode& node = tree[nodes.at(set).whole(0, std::ssize(tree) - 1)];
    const size_t start = index_in(source["categories_segments"].at(set));
    if (start < end) categories.fail("has sets that overlap");
    end = start + index_in(source["categories_sizes"].at(set));
    // Pruning leaves the set of a split that it has made a leaf.
    if (!node.codes) continue;
    for (size_t item = start; item < end; ++item)
      node.codes->push_back(index_in(categories.at(item)));
  }
}

ForeignTree read_xgboost_tree(const JsonValue& source, double weight) {
  const JsonValue shape = source["tree_param"];
  if (shape.has("size_leaf_vector") && index_in(shape["size_leaf_vector"]) > 1) {
    throw DataError("leaves that hold a vector (multi_output_tree) cannot be imported",
                    "train with multi_strategy one_output_per_tree");
  }
  const JsonValue lefts = source["left_children"];
  const JsonValue rights = source["right_children"];
  const JsonValue features = source["split_indices"];
  const JsonValue conditions = source["split_conditions"];
  const JsonValue defaults = source["default_left"];
  const JsonValue gains = source["loss_changes"];
  const JsonValue covers = source["sum_hessian"];
  const auto types = source.has("split_type") ? std::optional(source["split_type"]) : std::nullopt;

  ForeignTree tree;
  for (size_t index = 0; index < lefts.size(); ++index) {
    ForeignNode& foreign = tree.emplace_back();
    Node& node = foreign.node;
    node.cover = covers.at(index).float32();
    const float condition = conditions.at(index).float32();
    if (lefts.at(index).number() == -1) {
      node.value = weight * condition;
      continue;
    }
    foreign.is_leaf = false;
    foreign.left = index_in(lefts.at(index));
    foreign.right = index_in(rights.at(index));
    node.feature = index_in(features.at(index));
    node.missing_goes_left = defaults.at(index).whole(0, 1) == 1;
    node.gain = gains.at(index).float32();
    if (types && types->at(index).whole(0, 1) == 1) foreign.codes.emplace();
    // Listed categories go right in XGBoost, and so does every number if none is below.
    if (foreign.codes || condition == -infinite_float) {
      std::swap(foreign.left, foreign.right);
      node.missing_goes_left = !node.missing_goes_left;
      node.threshold = infinite_float;
    } else {
      node.threshold = float_below(condition);
    }
  }
  read_xgboost_sets(source, tree);
  return tree;
}

/// A round of XGBoost may hold several trees for each output. Each is a round here.
std::vector<ForeignTree> read_xgboost_trees(const JsonValue& booster, const JsonValue& forest,
                                            size_t outputs) {
  std::vector<std::vector<ForeignTree>> by_output(outputs);
  const JsonValue sources = forest["trees"];
  for (size_t index = 0; index < sources.size(); ++index) {
    within(fmt::format("tree {}", index), [&] {
      const double weight =
          booster.has("weight_drop") ? booster["weight_drop"].at(index).float32() : 1;
      ForeignTree tree = read_xgboost_tree(sources.at(index), weight);
      by_output[forest["tree_info"].at(index).whole(0, outputs - 1)].push_back(std::move(tree));
    });
  }
  std::vector<ForeignTree> trees;
  for (size_t index = 0; index < sources.size(); ++index) {
    std::vector<ForeignTree>& own = by_output[index % outputs];
    if (own.size() * outputs != sources.size()) {
      throw DataError("the classes have unequal numbers of trees");
    }
    trees.push_back(std::move(own[index / outputs]));
  }
  return trees;
}

void read_xgboost_categories(const JsonValue& encoding, ForeignColumn& column) {
  const JsonValue values = encoding["values"];
  if (values.size() == 0) return;
  if (!encoding.has("offsets")) {
    Names& numbers = column.categories.emplace(category_list(values)).names;
    // UBJSON has no unsigned types of 16 or 32 bits, so XGBoost stores their bits as signed ones.
    constexpr size_t uint16_type = 12;
    constexpr size_t uint32_type = 14;
    const size_t type = encoding.has("type") ? index_in(encoding["type"]) : 0;
    for (size_t code = 0; (type == uint16_type || type == uint32_type) && code < numbers.size();
         ++code) {
      const auto bits = static_cast<uint32_t>(values.at(code).whole(INT32_MIN, UINT32_MAX));
      numbers[code] = std::to_string(type == uint16_type ? bits & UINT16_MAX : bits);
    }
    return;
  }
  const JsonValue offsets = encoding["offsets"];
  Names& names = column.categories.emplace().names;
  for (size_t code = 0, byte = 0; code + 1 < offsets.size(); ++code) {
    std::string& name = names.emplace_back();
    const size_t end = offsets.at(code + 1).whole(byte, values.size());
    for (; byte < end; ++byte) name += static_cast<char>(values.at(byte).whole(-128, 255));
  }
}

void read_xgboost_columns(const JsonValue& learner, const JsonValue& forest,
                          ForeignModel& foreign) {
  const size_t count =
      learner["learner_model_param"]["num_feature"].whole(1, max_exchanged_columns);
  const Names names = learner.has("feature_names") ? learner["feature_names"].cells() : Names{};
  if (!names.empty() && names.size() != count) {
    throw DataError(fmt::format("there are {} names for {} features", names.size(), count));
  }
  const bool has_categories = forest.has("cats") && forest["cats"]["enc"].size() > 0;
  const auto is_ascii = [](const std::string& name) {
    return std::ranges::all_of(name, [](uint8_t byte) { return byte < 0x80; });
  };
  for (size_t index = 0; index < count; ++index) {
    ForeignColumn& column = foreign.columns.emplace_back();
    column.name = names.empty() ? fmt::format("f{}", index) : names[index];
    if (has_categories) read_xgboost_categories(forest["cats"]["enc"].at(index), column);
    // From pandas, XGBoost cuts the names' bytes at offsets that count letters. What comes out may
    // look sound, so no such name can be trusted.
    if (column.categories && !std::ranges::all_of(column.categories->names, is_ascii)) {
      foreign.doubt = fmt::format(
          "column {}: XGBoost may have garbled the names of the categories, as some are not ASCII",
          shown(column.name));
    }
  }
}

/// `base_score` is a prediction, except under softmax, where it is a margin already.
double margin_of(Link link, float score) {
  switch (link) {
    case Link::logit:
      // In float32, as XGBoost does. Near 1 its rounding moves the margin by several hundredths.
      return 0 - margin_of(Link::log, (1 / score) - 1);
    case Link::log:
      return score > 0 && std::isfinite(score) ? portable_log(score) : std::nan("");
    case Link::identity:
    case Link::softmax:
    case Link::sorted:
      break;
  }
  return score;
}

/// From release 3.2, XGBoost keeps a probability away from 0 and 1.
bool clamps_probability(const JsonValue& file) {
  if (!file.has("version")) return false;
  const JsonValue version = file["version"];
  return std::pair(index_in(version.at(0)), index_in(version.at(1))) >=
         std::pair<size_t, size_t>(3, 2);
}

void read_xgboost_task(const JsonValue& file, ForeignModel& foreign) {
  const JsonValue learner = file["learner"];
  Model& model = foreign.model;
  const JsonValue objective = learner["objective"];
  const JsonValue shape = learner["learner_model_param"];
  const ForeignObjective& known = imported_objective(Tool::xgboost, objective["name"].text());
  model.objective = known.ours;
  if (shape.has("num_target") && index_in(shape["num_target"]) > 1) {
    throw DataError(model.task().kind == TaskKind::quantiles
                        ? "several quantiles cannot be imported, as boostbin would sort them"
                        : "several targets or expectiles cannot be imported",
                    "train a model for each");
  }
  if (!known.group.empty() && known.fixed_value.empty() && objective.has(known.group)) {
    for (const JsonValue& value : xgboost_numbers(objective[known.group], known.key)) {
      foreign.loss_parameter = respelt<double>(value.float32());
    }
  }

  const bool is_multiclass = model.task().kind == TaskKind::multiclass;
  const size_t outputs = std::max<int64_t>(
      1, shape["num_class"].whole(is_multiclass ? 2 : 0, is_multiclass ? max_label_classes : 1));
  const std::vector<JsonValue> scores = xgboost_numbers(shape, "base_score");
  if (scores.size() != 1 && scores.size() != outputs) {
    throw DataError("base_score does not match the outputs");
  }
  for (size_t output = 0; output < outputs; ++output) {
    float score = scores[output % scores.size()].float32();
    if (model.task().link == Link::logit && clamps_probability(file) && score >= 0 && score <= 1) {
      score = std::clamp(score, 1e-6F, 1 - 1e-6F);
    }
    const double margin = margin_of(model.task().link, score);
    if (!std::isfinite(margin)) throw DataError("base_score is out of range for the objective");
    model.intercepts.push_back(margin);
  }
}

/// Returns the trees that a round of XGBoost averages for each output.
size_t read_parallel_trees(const JsonValue& shape, ForeignModel& foreign) {
  const size_t count = shape.has("num_parallel_tree") ? index_in(shape["num_parallel_tree"]) : 1;
  foreign.is_forest = count > 1 && count * foreign.model.outputs() == foreign.trees.size();
  if (count > 1 && !foreign.is_forest) {
    log::info("each round of XGBoost is {0} rounds here, so give --rounds only a multiple of {0}",
              count);
  }
  return count;
}

void read_xgboost_attributes(const JsonValue& attributes, size_t parallel_trees,
                             ForeignModel& foreign) {
  if (attributes.has(code_table_key)) foreign.code_table = attributes[code_table_key].text();
  if (!attributes.has("best_iteration")) return;
  const size_t best = (index_in(attributes["best_iteration"]) + 1) * parallel_trees;
  if (best >= foreign.trees.size() / foreign.model.outputs()) return;
  // The scikit-learn classes stop at the best round, and a `Booster` does not.
  if (attributes.has("scikit_learn")) {
    foreign.trees.resize(best * foreign.model.outputs());
    log::info("the model stopped early, so its best {} rounds are kept, as its predict uses", best);
  } else {
    log::info("every round is kept, as Booster.predict uses them; for the best, give --rounds {}",
              best);
  }
}

}  // namespace

ForeignModel read_xgboost(std::string_view text) {
  const JsonValue file =
      is_ubjson(text) ? JsonValue::parse_binary(text) : JsonValue::parse(text, "the file");
  if (!file.has("learner")) {
    throw DataError("this JSON is not a model that XGBoost saved",
                    "use save_model in XGBoost or LightGBM, not dump_model");
  }
  const JsonValue learner = file["learner"];
  const JsonValue booster = learner["gradient_booster"];
  const std::string kind = booster["name"].text();
  if (kind != "gbtree" && kind != "dart") {
    throw DataError(fmt::format("the booster {} cannot be imported", shown(kind)),
                    "boostbin holds only trees");
  }
  const JsonValue forest = (booster.has("gbtree") ? booster["gbtree"] : booster)["model"];

  ForeignModel foreign;
  foreign.model.schema.absent = Absent::missing;
  read_xgboost_task(file, foreign);
  read_xgboost_columns(learner, forest, foreign);
  foreign.trees = read_xgboost_trees(forest.has("weight_drop") ? forest : booster, forest,
                                     foreign.model.outputs());
  const size_t parallel_trees = read_parallel_trees(forest["gbtree_model_param"], foreign);
  if (learner.has("attributes")) {
    read_xgboost_attributes(learner["attributes"], parallel_trees, foreign);
  }
  return foreign;
}

}  // namespace boostbin
