#include "tree/refit.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

namespace boostbin {

void adopt_steps(Grown& grown, std::span<const double> steps, std::span<const int8_t> directions,
                 double max_step) {
  GrownTree& tree = grown.tree;
  // Upwards: each node's mean step. Children come after their parent.
  std::vector<double> means(steps.begin(), steps.end());
  for (size_t node = tree.size(); node-- > 0;) {
    const uint32_t left = tree[node].left;
    if (left == 0) continue;
    const double left_fraction = grown.facts[left].cover / grown.facts[node].cover;
    means[node] = (left_fraction * means[left]) + ((1 - left_fraction) * means[left + 1]);
  }

  // Downwards: as during growth, a constrained split parts its sides at their midpoint.
  const double limit = max_step > 0 ? max_step : infinity;
  std::vector<Bounds> bounds(tree.size(), {-limit, limit});
  for (size_t node = 0; node < tree.size(); ++node) {
    const Bounds own = bounds[node];
    const auto held = [&](size_t index) { return std::clamp(means[index], own.lower, own.upper); };
    tree[node].value = held(node);
    const uint32_t left = tree[node].left;
    if (left == 0) continue;
    const int direction = directions.empty() ? 0 : directions[tree[node].split.feature];
    std::tie(bounds[left], bounds[left + 1]) =
        part_bounds(own, direction, held(left), held(left + 1));
  }
}

}  // namespace boostbin
