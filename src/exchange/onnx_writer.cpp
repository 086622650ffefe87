// The graph prepares the features, sums the trees in float64, and applies the link.

#include <onnx.pb.h>

#include <array>
#include <climits>
#include <cmath>

#include "data/ranked_cells.hpp"
#include "exchange/code_table.hpp"
#include "exchange/formats.hpp"
#include "exchange/onnx_features.hpp"
#include "exchange/onnx_graph.hpp"
#include "exchange/rewrite.hpp"

namespace boostbin {
namespace {

/// The attributes of TreeEnsemble, which numbers splits and leaves apart, across all the trees.
class OnnxForest {
 public:
  explicit OnnxForest(const ExportedModel& model)
      : model_(model), places_(onnx_feature_places(model)) {}

  void add(Tree tree, size_t output) {
    // A tree must start with a split.
    if (tree.size() == 1) tree = {Node{.left = 1}, tree[0], tree[0]};
    roots_.push_back(std::ssize(features_));
    // ONNX Runtime before 1.23 takes a root for a leaf if its children have the same number, even
    // where one is a leaf and the other a split. A spare leaf keeps the numbers apart.
    if (std::ssize(values_) == roots_.back() + 1 && tree[1].is_leaf() != tree[2].is_leaf()) {
      values_.push_back(0);
    }
    Integers places;
    int64_t next_split = roots_.back();
    for (const Node& node : tree) {
      places.push_back(node.is_leaf() ? std::ssize(values_) : next_split++);
      if (node.is_leaf()) values_.push_back(node.value);
    }
    outputs_.resize(values_.size(), output);
    for (const Node& node : tree) {
      if (node.is_leaf()) continue;
      add_test(node);
      for (size_t side = 0; side < 2; ++side) {
        children_[side].push_back(places[node.left + side]);
        child_is_leaf_[side].push_back(tree[node.left + side].is_leaf());
      }
    }
  }

  void describe(OnnxNode& node) const {
    node.integers("tree_roots", roots_)
        .integers("nodes_featureids", features_)
        .tensor("nodes_modes", modes_)
        .tensor("nodes_splits", thresholds_)
        .integers("nodes_missing_value_tracks_true", missing_go_left_)
        .integers("nodes_truenodeids", children_[0])
        .integers("nodes_trueleafs", child_is_leaf_[0])
        .integers("nodes_falsenodeids", children_[1])
        .integers("nodes_falseleafs", child_is_leaf_[1])
        .integers("leaf_targetids", outputs_)
        .tensor("leaf_weights", values_);
    if (!members_.empty()) node.tensor("membership_values", members_);
  }

 private:
  void add_test(const Node& node) {
    constexpr uint8_t at_most = 0;
    constexpr uint8_t member = 6;
    features_.push_back(places_[node.feature]);
    modes_.push_back(lists_categories(node) ? member : at_most);
    thresholds_.push_back(
        model_.compares_float64(node.feature)
            ? ranked_value(model_.schema.columns[node.feature].edges, node.threshold)
            : node.threshold);
    missing_go_left_.push_back(node.missing_goes_left);
    node.categories.for_each([&](uint32_t category) { members_.push_back(category); });
    if (lists_categories(node)) members_.push_back(std::nan(""));
  }

  const ExportedModel& model_;
  Integers places_;
  Integers roots_;
  Integers features_;
  std::vector<uint8_t> modes_;
  std::vector<double> thresholds_;
  Integers missing_go_left_;
  /// Each set ends with a NaN.
  std::vector<double> members_;
  std::array<Integers, 2> children_;
  std::array<Integers, 2> child_is_leaf_;
  Integers outputs_;
  std::vector<double> values_;
};

std::string add_onnx_margins(OnnxGraph& graph, const ExportedModel& model) {
  OnnxForest forest(model);
  for (size_t tree = 0; tree < model.trees.size(); ++tree) {
    forest.add(model.trees[tree], tree % model.outputs());
  }
  OnnxNode ensemble = graph.add("TreeEnsemble", {add_onnx_features(graph, model)}, onnx_ml_domain);
  forest.describe(ensemble.integer("n_targets", model.outputs()));
  std::string margins = ensemble.output();
  if (!model.schema.roles.offset.empty()) {
    const std::string offset = graph.input("offset", onnx::TensorProto::DOUBLE, 1);
    margins = graph.add("Add", {margins, offset}).output();
  }
  if (!model.schema.roles.exposure.empty()) {
    const std::string exposure = graph.input("exposure", onnx::TensorProto::DOUBLE, 1);
    margins = graph.add("Add", {margins, graph.add("Log", {exposure}).output()}).output();
  }
  return margins;
}

std::string add_onnx_link(OnnxGraph& graph, const Model& model, const std::string& margins) {
  switch (model.task().link) {
    case Link::identity:
      break;
    case Link::log:
      return graph.add("Exp", {margins}).output();
    case Link::logit:
      return graph.add("Sigmoid", {margins}).output();
    case Link::softmax:
      return graph.add("Softmax", {margins}).output();
    case Link::sorted:
      if (model.outputs() == 1) break;
      const std::string all = graph.constant(model.outputs());
      return graph.add("TopK", {margins, all}, "", 2).integer("largest", 0).output();
  }
  return margins;
}

}  // namespace

std::string write_onnx(ExportedModel model) {
  fold_intercepts(model);
  list_categories_against_missing(model);
  onnx::ModelProto file;
  // The first release whose trees have sets of categories and float64 sums is ONNX 1.16.
  file.set_ir_version(10);
  for (const auto& [domain, version] : {std::pair{"", 21}, {onnx_ml_domain, 5}}) {
    onnx::OperatorSetIdProto& operators = *file.add_opset_import();
    operators.set_domain(domain);
    operators.set_version(version);
  }
  file.set_producer_name("boostbin");
  onnx::StringStringEntryProto& table = *file.add_metadata_props();
  table.set_key(std::string(code_table_key));
  table.set_value(code_table(model));

  OnnxGraph graph(*file.mutable_graph());
  const std::string margins = add_onnx_margins(graph, model);
  graph.output("prediction", add_onnx_link(graph, model, margins), model.outputs());
  graph.output("margin", margins, model.outputs());
  if (file.ByteSizeLong() > INT_MAX) {
    throw DataError("the model passes ONNX's limit of 2 GiB", "export it with --to c");
  }
  return file.SerializeAsString();
}

}  // namespace boostbin
