#include "report/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "report/html.hpp"

namespace boostbin::report {
namespace {

std::string path_of(const Series& series, const Axis& level, const Axis& upright) {
  constexpr std::array<std::string_view, 7> classes{"line",    "guide", "bar",     "dots",
                                                    "markers", "area",  "backdrop"};
  // A dot is the round cap of a very short line, so it stays round when the chart is stretched.
  const bool apart = series.mark == Mark::dots || series.mark == Mark::markers;
  std::string steps;
  for (const auto [x, y] : series.points) {
    if (!is_drawable(x) || !is_drawable(y)) continue;
    const double height = series.mark == Mark::backdrop ? y : upright.place_of(y);
    steps += fmt::format("{}{:.1f} {:.0f}{}", apart || steps.empty() ? 'M' : 'L',
                         1000 * level.place_of(x), 1000 * (1 - height), apart ? "h.1" : "");
  }
  if (steps.empty()) return {};
  return fmt::format(R"(<path class="{} {}" d="{}"/>)", classes[static_cast<size_t>(series.mark)],
                     series.colour, steps);
}

std::string paths_of(const std::vector<Series>& series, const Axis& level, const Axis& upright) {
  std::string svg = R"(<svg viewBox="0 0 1000 1000" preserveAspectRatio="none">)";
  for (const Series& each : series) svg += path_of(each, level, upright);
  return svg + "</svg>";
}

std::string_view class_of(const Tick& tick) { return tick.value == 0 ? R"( class="zero")" : ""; }

std::string level_rules(const Axis& level) {
  std::string svg;
  for (const Tick& tick : level.ticks()) {
    svg += fmt::format(R"(<line{0} x1="{1:.2f}%" x2="{1:.2f}%" y2="100%"/>)", class_of(tick),
                       100 * level.place_of(tick.value));
  }
  return svg;
}

/// `height` places the labels' tops.
std::string level_labels(const Axis& level, std::string_view height) {
  std::string svg;
  for (const Tick& tick : level.ticks()) {
    const double place = level.place_of(tick.value);
    // A long label, such as a date, would stick out of the card.
    const bool crowded = tick.label.size() > 7 && place > 0.95;
    svg += fmt::format(R"(<text x="{:.2f}%" y="{}" dy="16"{}>{}</text>)", 100 * place, height,
                       crowded ? R"( dx="-12")" : "", tick.label);
  }
  return svg;
}

class Legend {
 public:
  void add(const std::vector<Series>& series) {
    for (const Series& each : series) {
      if (each.name.empty() || !names_.insert(each.name).second) continue;
      entries_ +=
          fmt::format(R"(<span><i class="{}"></i>{}</span>)", each.colour, escaped(each.name));
    }
  }
  [[nodiscard]] std::string html() const {
    return entries_.empty() ? "" : fmt::format("<div class=\"legend\">{}</div>\n", entries_);
  }

 private:
  std::set<std::string> names_;
  std::string entries_;
};

}  // namespace

std::string colour_of(size_t index) {
  return index < distinct_colours ? fmt::format("c{}", index) : muted;
}

std::string plot(Axis level, Axis upright, const std::vector<Series>& series) {
  for (const Series& each : series) {
    for (const auto [x, y] : each.points) {
      level.include(x);
      if (each.mark != Mark::backdrop) upright.include(y);
    }
  }
  std::string svg = level_rules(level) + level_labels(level, "100%") + R"(<g class="upright">)";
  size_t longest_label = 0;
  for (const Tick& tick : upright.ticks()) {
    svg += fmt::format(R"(<line{0} y1="{1:.2f}%" y2="{1:.2f}%" x2="100%"/>)"
                       R"(<text x="-7" y="{1:.2f}%" dy="4">{2}</text>)",
                       class_of(tick), 100 * (1 - upright.place_of(tick.value)), tick.label);
    longest_label = std::max(longest_label, tick.label.size());
  }
  Legend legend;
  legend.add(series);
  return fmt::format(R"(<div class="plot"><p class="title">{0}</p><div style="--gutter:{1}px">)"
                     R"(<svg role="img" aria-label="{0} by {2}">{3}</g>{4}</svg></div>)"
                     "<p class=\"title level\">{2}</p></div>\n{5}",
                     escaped(upright.title()), 8 + (7 * longest_label), escaped(level.title()), svg,
                     paths_of(series, level, upright), legend.html());
}

std::string strips(Axis level, const std::vector<Strip>& rows) {
  Axis upright;
  for (const double edge : {-1, 1}) upright.include(edge);
  Legend legend;
  for (const Strip& row : rows) {
    legend.add(row.series);
    for (const Series& each : row.series) {
      for (const Point& point : each.points) level.include(point.x);
    }
  }
  const bool ruled = !level.title().empty();
  std::string html = R"(<div class="strips">)";
  for (const Strip& row : rows) {
    html += fmt::format(R"(<span title="{0}">{0}</span><svg>{1}{2}</svg>)"
                        "<span class=\"note\">{3}</span>\n",
                        escaped(row.label), ruled ? level_rules(level) : "",
                        paths_of(row.series, level, upright), escaped(row.note));
  }
  if (ruled) {
    html += fmt::format(R"(<span></span><svg class="ruler">{}</svg><span></span>)"
                        R"(<span></span><p class="title level">{}</p>)",
                        level_labels(level, "0"), escaped(level.title()));
  }
  return html + "</div>\n" + legend.html();
}

std::vector<Point> histogram(const std::vector<double>& values, double low, double high,
                             size_t bins) {
  if (!is_drawable(low) || !is_drawable(high) || low >= high) return {};
  std::vector<double> fractions(bins);
  for (const double value : values) {
    if (!(value >= low && value <= high)) continue;
    const auto bin = static_cast<size_t>((value - low) / (high - low) * bins);
    fractions[std::min(bin, bins - 1)] += 1.0 / values.size();
  }
  std::vector<Point> outline{{low, 0}};
  for (size_t bin = 0; bin < bins; ++bin) {
    for (const size_t edge : {bin, bin + 1}) {
      outline.push_back({low + ((high - low) * edge / bins), fractions[bin]});
    }
  }
  outline.push_back({high, 0});
  return outline;
}

}  // namespace boostbin::report
