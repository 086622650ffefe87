#include "objective/centres.hpp"

#include <algorithm>
#include <vector>

#include "base/check.hpp"
#include "base/portable_math.hpp"

namespace boostbin {
namespace {

double weight_in(std::span<const Residual> residuals) {
  double sum = 0;
  for (const Residual& residual : residuals) sum += residual.weight;
  return sum;
}

}  // namespace

double weighted_quantile(std::span<Residual> residuals, double quantile) {
  BOOSTBIN_CHECK(!residuals.empty());
  const auto lower = [](const Residual& a, const Residual& b) { return a.value < b.value; };
  const double wanted = quantile * weight_in(residuals);
  // The answer lies in [begin, end), and `below` is the weight before that.
  auto begin = residuals.begin();
  auto end = residuals.end();
  double below = 0;
  while (end - begin > 1) {
    const auto middle = begin + ((end - begin) / 2);
    std::nth_element(begin, middle, end, lower);
    const double reached = below + weight_in({begin, middle});
    if (reached >= wanted) {
      end = middle;
    } else {
      below = reached;
      begin = middle;
    }
  }
  // Each selection left the least of its upper part at `end`.
  const bool flat = end != residuals.end() && below + begin->weight == wanted;
  return flat ? (begin->value + end->value) / 2 : begin->value;
}

double huber_centre(std::span<const Residual> residuals, double delta) {
  std::vector<Residual> copy(residuals.begin(), residuals.end());
  const double median = weighted_quantile(copy, 0.5);
  // Further than delta from the median, half the weight pulls back with full force.
  return minimise(median, median - delta, median + delta, [&](double centre) {
    Slope slope;
    for (const auto& [value, weight] : residuals) {
      slope.first += weight * clamp(centre - value, -delta, delta);
      slope.second += std::abs(centre - value) < delta ? weight : 0;
    }
    return slope;
  });
}

}  // namespace boostbin
