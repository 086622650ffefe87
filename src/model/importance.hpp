#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace boostbin {

const std::string& feature_name(const Model& model, uint32_t feature);

/// The columns that a feature is made from, in rising order.
std::vector<uint32_t> input_columns(const Model& model, uint32_t feature);

/// Each output's class or quantile. Empty for a model with one output that is not multiclass.
Names output_labels(const Model& model);

/// Sums over the splits on one feature.
struct Importance {
  uint32_t feature = 0;
  double gain = 0;
  uint64_t count = 0;
  double cover = 0;
};

/// One for every feature, by falling gain and then in the model's order.
std::vector<Importance> importances(const Model& model);

}  // namespace boostbin
