#include "tree/refit.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>
#include <vector>

namespace boostbin {

LeafStep::LeafStep(const TreeParameters& settings, SumScales scales)
    : rules_{.l1 = *settings.l1 * scales.gradient, .l2 = *settings.l2 * scales.hessian},
      least_hessian_(static_cast<int64_t>(
          std::clamp((*settings.min_child_weight - *settings.l2) * scales.hessian, 0.0, 0x1p62))),
      unit_(scales.hessian / scales.gradient) {}

std::vector<double> steps_of_all_rows(Backend& backend, const GrownTree& tree,
                                      const Quantiser& quantiser, const TreeParameters& settings,
                                      const Targets& targets) {
  // The scales of wide integers leave room for all rows already.
  const auto row_bits = static_cast<int>(std::bit_width(targets.all_rows()));
  const int finer = quantiser.wide ? 0 : wide_bits - 1 - narrow_bits - row_bits;
  const SumScales scales{std::ldexp(quantiser.gradient_scale, finer),
                         std::ldexp(quantiser.hessian_scale, finer)};
  std::vector<LeafSums> sums = backend.sum_leaves(tree, scales);
  targets.cluster().allreduce(std::span(&sums.front().gradient, 2 * sums.size()));
  std::vector<double> steps(sums.size());
  std::ranges::transform(sums, steps.begin(), LeafStep(settings, scales));
  return steps;
}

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
