#pragma once

#include <cstdint>
#include <vector>

#include "model/facts.hpp"
#include "model/model.hpp"

namespace boostbin {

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
