#include "objective/weights.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace boostbin {

void WeightScale::truncate(Targets& targets) const {
  if (!has_heavy_rows()) return;
  for (float& weight : targets.weights) weight = std::min(weight, cap);
}

WeightScale measure_weights(const Targets& targets) {
  if (!targets.cluster().any(!targets.weights.empty())) return {};
  struct Parts {
    double light_weight = 0;
    double heavy_rows = 0;
    double heaviest = 0;
  };
  const double rows = targets.all_rows();
  const double ratio = std::max(std::sqrt(rows) / 2, 8.0);
  WeightScale scale;
  // Each pass solves for the cap as if the heavy rows were known, and may then find more of them.
  for (double cap = scale.cap, known = -1;;) {
    std::vector<Parts> parts(1);
    targets.cluster().in_row_order(parts, [&] {
      for (const float weight : targets.weights) {
        parts[0].light_weight += weight > cap ? 0 : weight;
        parts[0].heavy_rows += weight > cap ? 1 : 0;
        parts[0].heaviest = std::max<double>(parts[0].heaviest, weight);
      }
    });
    const auto [light_weight, heavy_rows, heaviest] = parts[0];
    if (heavy_rows <= known || ratio * heavy_rows >= rows) return scale;
    known = heavy_rows;
    scale.heavy_rows = static_cast<uint32_t>(heavy_rows);
    scale.heaviest = static_cast<float>(heaviest);
    scale.typical = light_weight / (rows - (ratio * heavy_rows));
    cap = ratio * scale.typical;
    if (heavy_rows > 0) scale.cap = static_cast<float>(cap);
  }
}

}  // namespace boostbin
