#include "model/importance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace boostbin {

const std::string& feature_name(const Model& model, uint32_t feature) {
  const std::vector<Column>& columns = model.schema.columns;
  return feature < columns.size() ? columns[feature].name
                                  : model.lookups[feature - columns.size()].name;
}

std::vector<uint32_t> input_columns(const Model& model, uint32_t feature) {
  const size_t columns = model.schema.columns.size();
  if (feature < columns) return {feature};
  const auto [first, last] = std::ranges::minmax(model.lookups[feature - columns].columns);
  return first == last ? std::vector{first} : std::vector{first, last};
}

Names output_labels(const Model& model) {
  if (model.objective == ObjectiveKind::multiclass) return model.schema.classes;
  Names labels;
  if (model.outputs() == 1) return labels;
  for (const double level : model.quantiles) labels.push_back(fmt::format("{}", level));
  return labels;
}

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
