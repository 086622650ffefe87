#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace boostbin {

const std::string& feature_name(const Model& model, uint32_t feature);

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
