#include "model/facts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace boostbin {

std::string_view name_of(ColumnType type) {
  constexpr std::array<std::string_view, 3> names{"number", "date", "category"};
  return names[static_cast<size_t>(type)];
}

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
  if (model.task().kind == TaskKind::multiclass) return model.schema.classes;
  Names labels;
  if (model.outputs() == 1) return labels;
  for (const double level : model.quantiles) labels.push_back(fmt::format("{}", level));
  return labels;
}

size_t count_leaves(const Model& model) {
  size_t leaves = 0;
  for (const Tree& tree : model.trees) leaves += (tree.size() + 1) / 2;
  return leaves;
}

}  // namespace boostbin
