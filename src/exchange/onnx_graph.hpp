#pragma once

// Builds an ONNX graph, one operator at a time.

#include <fmt/core.h>
#include <onnx.pb.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "boostbin/parameters.hpp"

namespace boostbin {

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

  std::string real_constant(double value) {
    return add("Constant", {}).tensor("value", std::vector{value}).output();
  }

  std::string column(const std::string& matrix, int64_t index) {
    return add("Gather", {matrix, constant(index)}).integer("axis", 1).output();
  }

  std::string cast(const std::string& values, onnx::TensorProto::DataType type) {
    return add("Cast", {values}).integer("to", type).output();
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

}  // namespace boostbin
