#include "tree/shared_tree.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "objective/row_sums.hpp"
#include "tree/refit.hpp"

namespace boostbin {

std::vector<uint8_t> draw_halves(size_t classes, RandomKey key) {
  const RandomKey draws = key.child(Purpose::class_halves);
  std::vector<uint8_t> halves(classes);
  for (uint32_t place = 0; place < classes; ++place) {
    halves[place] = place % 2;
    std::swap(halves[place], halves[draws.below(place, place + 1)]);
  }
  return halves;
}

uint32_t number_leaves(GrownTree& tree) {
  uint32_t leaves = 0;
  std::vector<uint32_t> reached{0};
  for (size_t next = 0; next < reached.size(); ++next) {
    GrownNode& node = tree[reached[next]];
    if (node.left == 0) {
      node.leaf = leaves++;
    } else {
      reached.insert(reached.end(), {node.left, node.left + 1});
    }
  }
  return leaves;
}

SumScales class_sum_scales(const Targets& targets) {
  // No derivative of the softmax is larger than its row's weight.
  int exponent = 0;
  std::frexp(total_weight(targets), &exponent);
  const double scale = std::ldexp(1.0, wide_bits - 1 - exponent);
  return {scale, scale};
}

std::vector<float> fit_class_values(Backend& backend, const GrownTree& tree, const ClassSumJob& job,
                                    const TreeParameters& settings, double rate, Cluster& cluster) {
  std::vector<LeafSums> sums = backend.sum_classes(tree, job);
  cluster.allreduce(std::span(&sums.front().gradient, 2 * sums.size()));

  const LeafStep step_of(settings, job.scales);
  const double limit = *settings.max_step > 0 ? *settings.max_step : infinity;
  const size_t classes = sums.size() / job.leaves;
  std::vector<float> values(sums.size());
  for (size_t output = 0; output < classes; ++output) {
    for (size_t leaf = 0; leaf < job.leaves; ++leaf) {
      const double value = std::clamp(step_of(sums[(output * job.leaves) + leaf]), -limit, limit);
      values[(leaf * classes) + output] = static_cast<float>(rate * value);
    }
  }
  return values;
}

}  // namespace boostbin
