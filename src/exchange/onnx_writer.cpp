// The graph looks up the target encodings, sums the trees in float64, and applies the link.

#include <fmt/core.h>
#include <onnx.pb.h>

#include <array>
#include <climits>
#include <cmath>
#include <numeric>
#include <type_traits>

#include "exchange/code_table.hpp"
#include "exchange/formats.hpp"
#include "exchange/rewrite.hpp"

namespace boostbin {
namespace {

using Integers = std::vector<int64_t>;

constexpr const char* onnx_ml_domain = "ai.onnx.ml";

template <typename T>
void fill_tensor(onnx::TensorProto& tensor, const std::vector<T>& values) {
  static_assert(std::is_same_v<T, double> || std::is_same_v<T, int64_t> ||
                std::is_same_v<T, uint8_t>);
  tensor.set_data_type(std::is_same_v<T, double>    ? onnx::TensorProto::DOUBLE
                       : std::is_same_v<T, int64_t> ? onnx::TensorProto::INT64
                                                    : onnx::TensorProto::UINT8);
  tensor.add_dims(std::ssize(values));
  tensor.set_raw_data(values.data(), values.size() * sizeof(T));
}

/// An operator in the graph, whose setters add attributes.
class OnnxNode {
 public:
  explicit OnnxNode(onnx::NodeProto& node) : node_(node) {}

  OnnxNode& integer(const char* name, int64_t value) {
    add(name, onnx::AttributeProto::INT).set_i(value);
    return *this;
  }
  OnnxNode& real(const char* name, float value) {
    add(name, onnx::AttributeProto::FLOAT).set_f(value);
    return *this;
  }
  OnnxNode& integers(const char* name, const Integers& values) {
    add(name, onnx::AttributeProto::INTS).mutable_ints()->Add(values.begin(), values.end());
    return *this;
  }
  OnnxNode& reals(const char* name, const std::vector<float>& values) {
    add(name, onnx::AttributeProto::FLOATS).mutable_floats()->Add(values.begin(), values.end());
    return *this;
  }
  OnnxNode& tensor(const char* name, const auto& values) {
    fill_tensor(*add(name, onnx::AttributeProto::TENSOR).mutable_t(), values);
    return *this;
  }

  [[nodiscard]] const std::string& output() const { return node_.output(0); }

 private:
  onnx::AttributeProto& add(const char* name, onnx::AttributeProto::AttributeType type) {
    onnx::AttributeProto& attribute = *node_.add_attribute();
    attribute.set_name(name);
    attribute.set_type(type);
    return attribute;
  }

  onnx::NodeProto& node_;
};

class OnnxGraph {
 public:
  explicit OnnxGraph(onnx::GraphProto& graph) : graph_(graph) { graph.set_name("boostbin"); }

  std::string input(const char* name, onnx::TensorProto::DataType type, size_t width) {
    describe(*graph_.add_input(), name, type, width);
    return name;
  }

  void output(const char* name, const std::string& source, size_t width) {
    add("Identity", {source});
    graph_.mutable_node()->rbegin()->set_output(0, name);
    describe(*graph_.add_output(), name, onnx::TensorProto::DOUBLE, width);
  }

  OnnxNode add(const char* type, const Names& inputs, const char* domain = "", int outputs = 1) {
    onnx::NodeProto& node = *graph_.add_node();
    node.set_op_type(type);
    node.set_domain(domain);
    for (const std::string& name : inputs) node.add_input(name);
    while (node.output_size() < outputs) node.add_output(fmt::format("{}_{}", type, values_++));
    return OnnxNode(node);
  }

  std::string constant(int64_t value) {
    return add("Constant", {}).tensor("value", Integers{value}).output();
  }

 private:
  static void describe(onnx::ValueInfoProto& value, const char* name,
                       onnx::TensorProto::DataType type, size_t width) {
    value.set_name(name);
    onnx::TypeProto::Tensor& tensor = *value.mutable_type()->mutable_tensor_type();
    tensor.set_elem_type(type);
    tensor.mutable_shape()->add_dim()->set_dim_param("rows");
    tensor.mutable_shape()->add_dim()->set_dim_value(width);
  }

  onnx::GraphProto& graph_;
  size_t values_ = 0;
};

// A table may not be empty, so each of these two has an entry for -1 that changes nothing.

/// A column's digit in a lookup's key: 0 if missing or unknown, else the code plus 1.
std::string add_onnx_digit(OnnxGraph& graph, const std::string& features, uint32_t column,
                           size_t categories) {
  std::vector<float> codes(categories + 1);
  std::iota(codes.begin(), codes.end(), -1.0F);
  Integers digits(categories + 1);
  std::iota(digits.begin(), digits.end(), 0);
  const std::string cells =
      graph.add("Gather", {features, graph.constant(column)}).integer("axis", 1).output();
  return graph.add("LabelEncoder", {cells}, onnx_ml_domain)
      .reals("keys_floats", codes)
      .integers("values_int64s", digits)
      .integer("default_int64", 0)
      .output();
}

std::string add_onnx_lookup(OnnxGraph& graph, const LookupFeature& lookup, const Names& digits) {
  std::string key = digits[lookup.columns[0]];
  if (lookup.columns.size() > 1) {
    key = graph.add("Mul", {key, graph.constant(int64_t{1} << 32)}).output();
    key = graph.add("Add", {key, digits[lookup.columns[1]]}).output();
  }
  Integers keys(lookup.keys.begin(), lookup.keys.end());
  std::vector<float> values = lookup.values;
  keys.push_back(-1);
  values.push_back(lookup.fallback);
  return graph.add("LabelEncoder", {key}, onnx_ml_domain)
      .integers("keys_int64s", keys)
      .reals("values_floats", values)
      .real("default_float", lookup.fallback)
      .output();
}

/// The columns and then the lookups, in float64.
std::string add_onnx_features(OnnxGraph& graph, const Model& model) {
  const std::vector<Column>& columns = model.schema.columns;
  Names parts{graph.input("features", onnx::TensorProto::FLOAT, columns.size())};
  Names digits(columns.size());
  for (const LookupFeature& lookup : model.lookups) {
    for (const uint32_t column : lookup.columns) {
      if (!digits[column].empty()) continue;
      digits[column] = add_onnx_digit(graph, parts[0], column, columns[column].categories.size());
    }
    parts.push_back(add_onnx_lookup(graph, lookup, digits));
  }
  const std::string all = graph.add("Concat", parts).integer("axis", 1).output();
  return graph.add("Cast", {all}).integer("to", onnx::TensorProto::DOUBLE).output();
}

/// The attributes of TreeEnsemble, which numbers splits and leaves apart, across all the trees.
class OnnxForest {
 public:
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
    features_.push_back(node.feature);
    modes_.push_back(lists_categories(node) ? member : at_most);
    thresholds_.push_back(node.threshold);
    missing_go_left_.push_back(node.missing_goes_left);
    node.categories.for_each([&](uint32_t category) { members_.push_back(category); });
    if (lists_categories(node)) members_.push_back(std::nan(""));
  }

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

std::string add_onnx_margins(OnnxGraph& graph, const Model& model) {
  OnnxForest forest;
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

std::string write_onnx(Model model) {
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
  table.set_value(code_table(model, Statistics::inside));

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
