#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "base/random.hpp"
#include "boostbin/parameters.hpp"
#include "tree/backend.hpp"
#include "tree/feature_sampler.hpp"

namespace boostbin {

/// What the grower knows of a node beyond its split, in the loss's own units.
struct NodeFacts {
  double gain = 0;
  double cover = 0;
};

struct Grown {
  /// Every node's value is its Newton step, not yet shrunk.
  GrownTree tree;
  std::vector<NodeFacts> facts;
};

/// The left and right child's bounds. Under a monotone constraint, everything below one side
/// stays under the midpoint of the two values, and everything below the other over it.
std::pair<Bounds, Bounds> part_bounds(Bounds parent, int direction, double left, double right);

/// Grows one tree on any back end, level by level or best first (Shi 2007). The result does not
/// depend on how nodes were batched.
Grown grow_tree(Backend& backend, const TreePlan& plan, const TreeParameters& settings,
                FeatureSampler& features, RandomKey key);

}  // namespace boostbin
