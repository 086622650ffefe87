#include "exchange/float64_thresholds.hpp"

#include <algorithm>
#include <cmath>

#include "data/ranked_cells.hpp"
#include "exchange/thresholds.hpp"

namespace boostbin {
namespace {

/// The threshold that does to a cell what LightGBM's does to the cell as it reads it.
double clear_of_zero(double threshold) {
  if (std::abs(threshold) > lightgbm_zero) return threshold;
  return threshold < 0 ? std::nextafter(double{-lightgbm_zero}, -1.0) : lightgbm_zero;
}

bool exceeds_float32(const std::vector<double>& rising) {
  constexpr double lightgbm_infinity = 1e300;
  for (size_t index = 0; index < rising.size(); ++index) {
    const double threshold = rising[index];
    const double size = std::abs(threshold);
    if (size >= lightgbm_infinity || static_cast<float>(size) <= lightgbm_zero ||
        lightgbm_threshold(threshold_from_lightgbm(threshold)) == threshold) {
      continue;
    }
    // From 2^23 on, float32 has no halves to part whole numbers. Thresholds only a few floats
    // apart come from cells that are closer still.
    const auto is_near = [&](size_t other) {
      return other < rising.size() && std::abs(rising[other] - threshold) < size * 0x1p-20;
    };
    if (size >= 0x1p23 || is_near(index - 1) || is_near(index + 1)) return true;
  }
  return false;
}

}  // namespace

std::vector<double> rank_float64_thresholds(const std::vector<ForeignNode*>& splits, bool always) {
  std::vector<double> edges;
  for (const ForeignNode* split : splits) {
    if (!split->float64_threshold) return {};
    edges.push_back(clear_of_zero(*split->float64_threshold));
  }
  std::vector<double> rising = edges;
  std::ranges::sort(rising);
  rising.erase(std::ranges::unique(rising).begin(), rising.end());
  if (!always && !exceeds_float32(rising)) return {};
  for (size_t index = 0; index < splits.size(); ++index) {
    splits[index]->node.threshold = ranked_cell(rising, edges[index]);
  }
  return rising;
}

}  // namespace boostbin
