#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "model/importance.hpp"
#include "report/chart.hpp"
#include "report/html.hpp"
#include "report/sections.hpp"

namespace boostbin::report {
namespace {

std::vector<Importance> used_features(const Model& model) {
  std::vector<Importance> used = importances(model);
  std::erase_if(used, [](const Importance& importance) { return importance.count == 0; });
  return used;
}

std::string fraction_bars(const Model& model, std::vector<Importance> features, auto measure,
                          size_t colour) {
  constexpr size_t most_bars = 12;
  std::ranges::stable_sort(features, std::greater(), measure);
  double total = 0;
  for (const Importance& feature : features) total += feature.*measure;
  features.resize(std::min(features.size(), most_bars));
  std::vector<Strip> rows;
  for (const Importance& feature : features) {
    const double fraction = total > 0 && is_drawable(total) ? feature.*measure / total : 0;
    rows.push_back({feature_name(model, feature.feature),
                    fmt::format("{:.1f}%", 100 * fraction),
                    {{Mark::bar, {{0, 0}, {fraction, 0}}, colour_of(colour)}}});
  }
  return strips(Axis(), rows);
}

}  // namespace

std::string importance_section(const Model& model) {
  const std::vector<Importance> used = used_features(model);
  if (used.empty()) return {};
  return section(
      "Importances",
      fmt::format("Shares of all the splits, which use {}.", counted(used.size(), "feature")),
      card("Gain", "How far its splits lowered the training loss.",
           fraction_bars(model, used, &Importance::gain, 0)) +
          card("Count", "How often it was split on.",
               fraction_bars(model, used, &Importance::count, 2)) +
          card("Cover", "How much of the training data met its splits.",
               fraction_bars(model, used, &Importance::cover, 4)));
}

std::vector<uint32_t> columns_by_gain(const Model& model) {
  std::map<uint32_t, double> gains;
  for (const Importance& feature : used_features(model)) {
    // Gains of both infinities would add up to what cannot be sorted.
    const double gain = is_drawable(feature.gain) ? feature.gain : 0;
    const std::vector<uint32_t> sources = input_columns(model, feature.feature);
    for (const uint32_t column : sources) gains[column] += gain / sources.size();
  }
  std::vector<uint32_t> columns;
  columns.reserve(gains.size());
  for (const auto& [column, gain] : gains) columns.push_back(column);
  std::ranges::stable_sort(columns, std::greater(), [&](uint32_t column) { return gains[column]; });
  return columns;
}

}  // namespace boostbin::report
