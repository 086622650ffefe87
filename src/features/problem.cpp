#include "features/problem.hpp"

namespace boostbin {

RowVector<double> Examples::starting_margins(std::span<const double> intercepts) const {
  if (!margins.empty()) return margins;
  const RowVector<double>& offsets = data.targets.offsets;
  RowVector<double> start;
  start.reserve(intercepts.size() * data.bins.rows);
  for (const double intercept : intercepts) {
    if (offsets.empty()) start.insert(start.end(), data.bins.rows, intercept);
    for (const double offset : offsets) start.push_back(intercept + offset);
  }
  return start;
}

Examples Examples::subset(std::span<const uint32_t> rows) const {
  Examples picked{.data = data.subset(rows)};
  for (size_t first = 0; first < margins.size(); first += data.bins.rows) {
    for (const uint32_t row : rows) picked.margins.push_back(margins[first + row]);
  }
  return picked;
}

std::vector<uint32_t> Problem::offered_features() const {
  std::vector<uint32_t> features = training.data.varying_features();
  const size_t columns = start.schema.columns.size();
  std::erase_if(features, [&](uint32_t feature) {
    return feature >= columns && feature < columns + retired_lookups;
  });
  return features;
}

Problem Problem::fold(const Folds& folds, uint32_t number) const {
  Problem part{start, training.subset(folds.training_rows(number))};
  part.validation = training.subset(folds.held_out_rows(number));
  return part;
}

}  // namespace boostbin
