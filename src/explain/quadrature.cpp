#include "explain/quadrature.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace boostbin {
namespace {

struct ValueAndSlope {
  double value;
  double slope;
};

/// By Bonnet's recursion.
ValueAndSlope legendre_polynomial(size_t degree, double x) {
  double value = 1;
  double previous = 0;
  for (size_t step = 0; step < degree; ++step) {
    const auto n = static_cast<double>(step);
    previous = std::exchange(value, ((((2 * n) + 1) * x * value) - (n * previous)) / (n + 1));
  }
  return {value, static_cast<double>(degree) * (previous - (x * value)) / (1 - (x * x))};
}

}  // namespace

std::vector<QuadraturePoint> gauss_legendre(size_t points) {
  // The guess is good to two digits, and each step doubles them.
  constexpr int newton_steps = 5;
  std::vector<QuadraturePoint> rule;
  for (size_t point = 0; point < points; ++point) {
    double root = std::cos(std::numbers::pi * (point + 0.75) / (points + 0.5));
    for (int step = 0; step < newton_steps; ++step) {
      const auto [value, slope] = legendre_polynomial(points, root);
      root -= value / slope;
    }
    const double slope = legendre_polynomial(points, root).slope;
    rule.push_back({.place = (1 - root) / 2, .weight = 1 / ((1 - (root * root)) * slope * slope)});
  }
  return rule;
}

}  // namespace boostbin
