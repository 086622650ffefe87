#pragma once

// The part of the graph that turns the caller's matrix into the one that the trees read.

#include <string>

#include "exchange/exported_model.hpp"
#include "exchange/onnx_graph.hpp"

namespace boostbin {

/// Each feature's column in the matrix of `add_onnx_features`.
Integers onnx_feature_places(const ExportedModel& model);

/// In float64: the given columns rounded to float32, those derived from them, the lookups, and then
/// the given columns as they came, if they came in float64.
std::string add_onnx_features(OnnxGraph& graph, const ExportedModel& model);

}  // namespace boostbin
