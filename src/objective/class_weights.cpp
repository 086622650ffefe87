#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "boostbin/error.hpp"
#include "objective/families.hpp"
#include "objective/row_sums.hpp"
#include "text/names.hpp"

namespace boostbin {
namespace {

/// Gives every class the same total weight, and keeps the sum over all rows.
std::vector<double> balanced_factors(const Targets& targets, size_t classes) {
  std::vector<double> factors = weight_by_class(targets, classes);
  const auto present = std::ranges::count_if(factors, [](double weight) { return weight > 0; });
  const double each = total_weight(targets) / static_cast<double>(present);
  for (double& factor : factors) factor = factor > 0 ? each / factor : 1;
  return factors;
}

/// From entries such as `yes:5`. A class's name may itself hold colons.
std::vector<double> listed_factors(const Names& entries, const Names& classes) {
  std::vector<double> factors(classes.size());
  for (const std::string& entry : entries) {
    const size_t colon = entry.rfind(':');
    const char* const end = entry.data() + entry.size();
    const size_t number = std::min(entry.find_first_not_of(' ', colon + 1), entry.size());
    double factor = 0;
    if (colon == std::string::npos ||
        std::from_chars(entry.data() + number, end, factor).ptr != end || !(factor > 0) ||
        std::isinf(factor)) {
      throw UsageError(
          fmt::format("class_weight: '{}' is not a class and a weight above 0", entry),
          fmt::format("write --class-weight {}:5, or --class-weight balanced", classes.back()));
    }
    const std::string name = entry.substr(0, colon);
    const std::optional<size_t> index = find_name(classes, name);
    if (!index) {
      throw UsageError(fmt::format("class_weight: the label has no class '{}'", name),
                       fmt::format("its classes are {}", list_names(classes)));
    }
    if (factors[*index] != 0)
      throw UsageError(fmt::format("class_weight: class '{}' is listed twice", name));
    factors[*index] = factor;
  }
  std::ranges::replace(factors, 0.0, 1.0);
  return factors;
}

}  // namespace

void apply_class_weights(const TaskParameters& task, const Names& classes, Targets& targets) {
  const Names& entries = *task.class_weight;
  if (entries.empty()) return;
  if (classes.empty()) {
    throw UsageError("class_weight: the label is a number, not a class",
                     "set --objective binary or multiclass, or use a --weight column");
  }
  const bool balanced = entries.size() == 1 && folded_name(entries[0]) == "balanced";
  const std::vector<double> factors =
      balanced ? balanced_factors(targets, classes.size()) : listed_factors(entries, classes);
  targets.weights.resize(targets.labels.size(), 1);
  for (size_t row = 0; row < targets.labels.size(); ++row) {
    const auto label = static_cast<size_t>(targets.labels[row]);
    float& weight = targets.weights[row];
    weight = static_cast<float>(weight * factors[label]);
    if (weight == 0 || std::isinf(weight)) {
      throw UsageError(
          fmt::format("class_weight: the weights of class '{}' leave the range of float32",
                      classes[label]),
          "use weights nearer to 1");
    }
  }
}

}  // namespace boostbin
