#pragma once

// Charts as inline SVG. Positions are fractions of the chart, while text and strokes keep their
// size, so that one drawing suits a page of any width.

#include <cstddef>
#include <string>
#include <vector>

#include "report/axis.hpp"

namespace boostbin::report {

struct Point {
  double x = 0;
  double y = 0;
};

enum class Mark : uint8_t {
  line,
  /// Thin and dashed.
  guide,
  /// A thick line.
  bar,
  dots,
  /// Large dots.
  markers,
  area,
  /// An area whose heights are fractions of the chart's, and not values on its axis.
  backdrop,
};

constexpr size_t distinct_colours = 8;
constexpr const char* muted = "muted";
/// A class of the style sheet. Those beyond the distinct ones are muted.
std::string colour_of(size_t index);

struct Series {
  Mark mark = Mark::line;
  /// Those that cannot be drawn are left out.
  std::vector<Point> points;
  std::string colour = colour_of(0);
  /// For the legend, which has each name once. Empty for none.
  std::string name;
};

/// The axes grow to hold the series.
std::string plot(Axis level, Axis upright, const std::vector<Series>& series);

/// A named row of a chart. The heights of its points are between -1 and 1.
struct Strip {
  std::string label;
  std::string note;
  std::vector<Series> series;
};

/// Rows on one axis, which is drawn if it has a title.
std::string strips(Axis level, const std::vector<Strip>& rows);

/// The outline of a histogram of `values` from `low` to `high`, as fractions of all the values.
std::vector<Point> histogram(const std::vector<double>& values, double low, double high,
                             size_t bins);

}  // namespace boostbin::report
