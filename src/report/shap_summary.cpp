#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include "explain/explainer.hpp"
#include "model/facts.hpp"
#include "report/chart.hpp"
#include "report/html.hpp"
#include "report/sections.hpp"
#include "runtime/parallel.hpp"

namespace boostbin::report {
namespace {

struct ColumnValues {
  uint32_t column = 0;
  /// For the first output, row by row.
  std::vector<double> values;
  /// The mean size of the values, for each output and summed over them.
  std::vector<double> sizes;
  double size = 0;
};

std::vector<ColumnValues> explain_sample(const Model& model, const Sample& sample,
                                         const std::vector<uint32_t>& columns) {
  const size_t outputs = model.outputs();
  std::vector<ColumnValues> found;
  found.reserve(columns.size());
  for (const uint32_t column : columns) {
    found.push_back({column, std::vector<double>(sample.rows()), std::vector<double>(outputs)});
  }
  const Explainer explainer(model);
  // Each block has its own sums, so that the order of addition is fixed.
  std::vector sums(sample.blocks().size(), std::vector<double>(columns.size() * outputs));
  parallel_for(sums.size(), [&](size_t index) {
    const RowBlock& block = sample.blocks()[index];
    explainer.explain(block, [&](const Explanation& explanation) {
      for (size_t place = 0; place < columns.size(); ++place) {
        const double value = explanation.values[columns[place]];
        if (explanation.output == 0) found[place].values[block.first_row + explanation.row] = value;
        if (is_drawable(value))
          sums[index][(place * outputs) + explanation.output] += std::abs(value);
      }
    });
  });
  for (const std::vector<double>& own : sums) {
    for (size_t cell = 0; cell < own.size(); ++cell) {
      found[cell / outputs].sizes[cell % outputs] += own[cell] / sample.rows();
      found[cell / outputs].size += own[cell] / sample.rows();
    }
  }
  std::ranges::stable_sort(found, std::greater(), &ColumnValues::size);
  return found;
}

/// A point for each value. Those that would overlap are spread to either side, so that a strip is
/// thickest where most rows lie.
std::vector<Point> swarm(const std::vector<double>& values, const Axis& level) {
  constexpr size_t bins = 150;
  std::array<int, bins + 1> counts{};
  std::vector<Point> points;
  points.reserve(values.size());
  for (const double value : values) {
    const int earlier =
        is_drawable(value) ? counts[std::lround(bins * level.place_of(value))]++ : 0;
    points.push_back({value, earlier % 2 == 0 ? -earlier / 2.0 : (earlier + 1) / 2.0});
  }
  const double thickest = std::max(std::ranges::max(counts) / 2.0, 8.0);
  for (Point& point : points) point.y *= 0.8 / thickest;
  return points;
}

/// Colours `points` by where their cells rank in the column.
std::vector<Series> coloured(const std::vector<Point>& points, const std::vector<double>& cells,
                             const Column& column) {
  if (column.type == ColumnType::category) return {{Mark::dots, points, colour_of(2), "category"}};
  constexpr size_t shades = 5;
  // The shades are drawn in turn several times over, so that none hides the others.
  constexpr size_t layers = 6;
  std::vector<double> sorted = cells;
  std::erase_if(sorted, [](double cell) { return std::isnan(cell); });
  std::ranges::sort(sorted);
  std::vector<Series> series;
  series.reserve((layers * shades) + 1);
  for (size_t index = 0; index < layers * shades; ++index) {
    series.push_back({.mark = Mark::dots, .colour = fmt::format("r{}", index % shades)});
  }
  series[0].name = "low value";
  series[shades - 1].name = "high value";
  Series missing{.mark = Mark::dots, .colour = muted, .name = "missing"};
  for (size_t row = 0; row < points.size(); ++row) {
    if (std::isnan(cells[row])) {
      missing.points.push_back(points[row]);
      continue;
    }
    // The extremes get the outer shades, however many rows share them.
    const auto equals = std::ranges::equal_range(sorted, cells[row]);
    size_t shade =
        ((equals.begin() - sorted.begin()) + (equals.size() / 2)) * shades / sorted.size();
    if (equals.end() == sorted.end()) shade = shades - 1;
    if (equals.begin() == sorted.begin()) shade = 0;
    series[(row % layers * shades) + shade].points.push_back(points[row]);
  }
  if (!missing.points.empty()) series.push_back(missing);
  return series;
}

std::string swarm_card(const Model& model, const Sample& sample,
                       std::span<const ColumnValues> found) {
  Axis level(fmt::format("SHAP value, in {}", margin_unit(model)));
  for (const ColumnValues& each : found) {
    for (const double value : each.values) level.include(value);
  }
  std::vector<Strip> rows;
  for (const ColumnValues& each : found) {
    const Column& column = model.schema.columns[each.column];
    rows.push_back({column.name, rounded(each.size),
                    coloured(swarm(each.values, level), sample.cells(each.column), column)});
  }
  return card("What moves each prediction",
              "A dot is a row, and lies to the right where the column raised its prediction.",
              strips(level, rows), Width::full);
}

std::string stacked_card(const Model& model, std::span<const ColumnValues> found) {
  std::vector<double> totals(model.outputs());
  for (const ColumnValues& each : found) {
    std::ranges::transform(totals, each.sizes, totals.begin(), std::plus());
  }
  std::vector<size_t> outputs(totals.size());
  std::iota(outputs.begin(), outputs.end(), 0);
  if (outputs.size() > distinct_colours) {
    std::ranges::stable_sort(outputs, std::greater(),
                             [&](size_t output) { return totals[output]; });
  }
  const Names labels = output_labels(model);
  std::vector<Strip> rows;
  for (const ColumnValues& each : found) {
    Strip& row =
        rows.emplace_back(Strip{model.schema.columns[each.column].name, rounded(each.size)});
    double start = 0;
    for (size_t rank = 0; rank < std::min(outputs.size(), distinct_colours + 1); ++rank) {
      const bool rest = rank == distinct_colours;
      const double end = rest ? each.size : start + each.sizes[outputs[rank]];
      row.series.push_back({Mark::bar,
                            {{start, 0}, {end, 0}},
                            colour_of(rank),
                            rest ? "all others" : labels[outputs[rank]]});
      start = end;
    }
  }
  return card(
      "What moves each prediction",
      fmt::format("How far a column moves each {}, on average.",
                  model.schema.classes.empty() ? "quantile" : "class"),
      strips(Axis(fmt::format("mean size of SHAP values, in {}", margin_unit(model))), rows),
      Width::full);
}

}  // namespace

std::string shap_section(const Model& model, const Sample& sample, std::vector<uint32_t>& columns) {
  constexpr size_t most_strips = 15;
  if (columns.empty()) return {};
  const std::vector<ColumnValues> found = explain_sample(model, sample, columns);
  std::ranges::transform(found, columns.begin(), &ColumnValues::column);
  const auto shown = std::span(found).first(std::min(found.size(), most_strips));
  return section(
      "SHAP summary",
      fmt::format("Exact values in {}. {} sorted by the mean size of their values.",
                  counted(sample.rows(), "row"),
                  shown.size() == found.size() ? "Columns are"
                                               : fmt::format("The first {} of {} columns,",
                                                             shown.size(), grouped(found.size()))),
      model.outputs() == 1 ? swarm_card(model, sample, shown) : stacked_card(model, shown));
}

}  // namespace boostbin::report
