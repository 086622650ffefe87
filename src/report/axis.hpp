#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace boostbin::report {

enum class Unit : uint8_t { number, whole, percent, date };

/// Whether a value has a place on an axis. Missing values and infinities do not.
bool is_drawable(double value);

struct Tick {
  double value = 0;
  std::string label;
};

/// A range that grows to hold what is drawn.
class Axis {
 public:
  explicit Axis(std::string title = {}, Unit unit = Unit::number)
      : title_(std::move(title)), unit_(unit) {}

  void include(double value);

  [[nodiscard]] const std::string& title() const { return title_; }
  /// From 0 at the least value to 1 at the greatest.
  [[nodiscard]] double place_of(double value) const;
  /// A few round values within the range.
  [[nodiscard]] std::vector<Tick> ticks() const;

 private:
  /// Never empty, even with one value or none.
  [[nodiscard]] std::pair<double, double> range() const;

  std::string title_;
  Unit unit_;
  double low_ = std::numeric_limits<double>::infinity();
  double high_ = -std::numeric_limits<double>::infinity();
};

}  // namespace boostbin::report
