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

}  // namespace boostbin
