#include "report/axis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "text/dates.hpp"

namespace boostbin::report {
namespace {

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const int digit : {1, 2, 5}) {
    if (digit * power >= least * (1 - 1e-9)) return digit * power;
  }
  return 10 * power;
}

std::string tick_label(double value, double step, Unit unit) {
  if (unit == Unit::date) return date_text(value);
  if (unit == Unit::percent) return fmt::format("{:.10g}%", 100 * value);
  if (value != 0 && std::abs(value) < 1e10) {
    if (step >= 5e5) return fmt::format("{:.10g}M", value / 1e6);
    if (step >= 5e3) return fmt::format("{:.10g}k", value / 1e3);
  }
  return fmt::format("{:.10g}", value);
}

}  // namespace

// The limit leaves room to subtract any two values.
bool is_drawable(double value) { return std::abs(value) < 1e300; }

void Axis::include(double value) {
  if (!is_drawable(value)) return;
  low_ = std::min(low_, value);
  high_ = std::max(high_, value);
}

std::pair<double, double> Axis::range() const {
  if (low_ > high_) return {0, 1};
  if (high_ - low_ > (std::abs(low_) * 1e-8) + 1e-300) return {low_, high_};
  const double margin = std::max(std::abs(low_) / 10, 1.0);
  return {low_ == 0 ? 0 : low_ - margin, high_ + margin};
}

double Axis::place_of(double value) const {
  const auto [low, high] = range();
  return (value - low) / (high - low);
}

std::vector<Tick> Axis::ticks() const {
  const auto [low, high] = range();
  const double most_steps = unit_ == Unit::date ? 3 : 6;
  double step = round_step((high - low) / most_steps);
  if (unit_ == Unit::whole) step = std::max(step, 1.0);
  std::vector<Tick> ticks;
  const auto last = std::llround(std::floor((high / step) + 1e-6));
  for (auto count = std::llround(std::ceil((low / step) - 1e-6)); count <= last; ++count) {
    const double value = static_cast<double>(count) * step;
    ticks.push_back({value, tick_label(value, step, unit_)});
  }
  return ticks;
}

}  // namespace boostbin::report
