#include "model/importance.hpp"

#include <algorithm>
#include <functional>

namespace boostbin {

std::vector<Importance> importances(const Model& model) {
  std::vector<Importance> sums(model.schema.columns.size() + model.lookups.size());
  for (uint32_t feature = 0; feature < sums.size(); ++feature) sums[feature].feature = feature;
  for (const Tree& tree : model.trees) {
    for (const Node& node : tree) {
      if (node.is_leaf()) continue;
      Importance& sum = sums[node.feature];
      sum.gain += node.gain;
      sum.count += 1;
      sum.cover += node.cover;
    }
  }
  std::ranges::stable_sort(sums, std::greater(), &Importance::gain);
  return sums;
}

}  // namespace boostbin
