#include "tree/grower.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <tuple>
#include <utility>

#include "base/check.hpp"

namespace boostbin {
namespace {

/// A node's state during growth, in the quantiser's units.
struct Bud {
  Sums sums;
  Bounds bounds;
  uint32_t depth = 0;
  RandomKey key;
  /// The features split on above; kept only under interaction constraints.
  std::vector<uint32_t> path;
  double gain = 0;
  /// Its children, once they have been made. They count only if the split is then accepted.
  uint32_t children = 0;
};

/// A node that is waiting to be split. The least goes first.
struct Waiting {
  uint32_t depth = 0;
  double loss = 0;
  /// Breaks ties by the order of acceptance, which unlike node numbers is free of batching.
  uint32_t arrival = 0;
  uint32_t node = 0;

  bool operator<(const Waiting& other) const {
    return std::tie(depth, loss, arrival) < std::tie(other.depth, other.loss, other.arrival);
  }
};

class Grower {
 public:
  Grower(Backend& backend, const TreePlan& plan, const TreeParameters& settings,
         FeatureSampler& features)
      : backend_(backend),
        plan_(plan),
        settings_(settings),
        features_(features),
        splits_left_(*settings.max_leaves > 0 ? *settings.max_leaves - 1 : unlimited) {}

  Grown grow(RandomKey key) && {
    const double step = *settings_.max_step > 0 ? *settings_.max_step : infinity;
    const double bound = step / plan_.quantiser.value_unit();
    add_node({.bounds = {-bound, bound}, .key = key.child(Purpose::node_features)});
    RootResult root = backend_.start_tree(plan_, search_for(buds_[0]));
    buds_[0].sums = root.sums;
    tree_[0].split = std::move(root.split);
    offer(0);

    while (!waiting_.empty() && splits_left_ > 0) {
      const uint32_t node = waiting_.begin()->node;
      if (buds_[node].children == 0) expand_batch();
      waiting_.erase(waiting_.begin());
      tree_[node].left = buds_[node].children;
      --splits_left_;
      offer(tree_[node].left);
      offer(tree_[node].left + 1);
    }
    return finish();
  }

 private:
  static constexpr size_t unlimited = std::numeric_limits<size_t>::max();

  void add_node(Bud bud) {
    buds_.push_back(std::move(bud));
    tree_.emplace_back();
  }

  [[nodiscard]] bool is_within_depth(uint32_t depth) const {
    return *settings_.max_depth == 0 || std::cmp_less(depth, *settings_.max_depth);
  }

  [[nodiscard]] bool can_split(const Bud& bud) const {
    return is_within_depth(bud.depth) && bud.sums.hessian >= 2 * plan_.rules.min_hessian &&
           bud.sums.rows >= 2 * plan_.rules.min_rows;
  }

  NodeSearch search_for(const Bud& bud) {
    return {.bounds = bud.bounds,
            .features = features_.node_features(bud.depth, bud.key, bud.path),
            .may_expand = is_within_depth(bud.depth + 1),
            .key = bud.key.child(Purpose::thresholds)};
  }

  /// Queues a node if its best split gains enough.
  void offer(uint32_t node) {
    Bud& bud = buds_[node];
    const double unsplit = plan_.rules.score(bud.sums, plan_.rules.value(bud.sums, bud.bounds));
    bud.gain = tree_[node].split.score - unsplit;
    // A gain this small beside the score is only rounding.
    const double least =
        std::max(*settings_.min_gain / plan_.quantiser.score_unit(), 1e-12 * std::abs(unsplit));
    if (bud.gain <= least) return;
    const uint32_t depth = *settings_.growth == Growth::depth ? bud.depth : 0;
    waiting_.insert({depth, -bud.gain, arrivals_++, node});
  }

  /// Under a leaf limit, better nodes may yet turn up below the waiting ones.
  [[nodiscard]] BatchSize batch_size() const {
    if (*settings_.growth == Growth::depth || splits_left_ > unlimited / 2) {
      return {.least = splits_left_, .most = splits_left_};
    }
    return backend_.preferred_batch(splits_left_ / 4);
  }

  void expand_batch() {
    std::vector<Expansion> batch;
    const BatchSize size = batch_size();
    double share = 0;
    const auto is_full = [&](size_t taken) {
      return taken >= splits_left_ ||
             (taken >= size.least && (taken >= size.most || share >= size.enough_share));
    };
    size_t taken = 0;
    for (auto next = waiting_.begin(); next != waiting_.end() && !is_full(taken); ++next, ++taken) {
      if (next->depth != waiting_.begin()->depth) break;
      if (buds_[next->node].children != 0) continue;
      const uint32_t left = make_children(next->node);
      if (splits_left_ == 1 || (!can_split(buds_[left]) && !can_split(buds_[left + 1]))) continue;
      const int64_t smaller = std::min(buds_[left].sums.hessian, buds_[left + 1].sums.hessian);
      share += static_cast<double>(smaller) / static_cast<double>(buds_[0].sums.hessian);
      batch.push_back({.parent = next->node,
                       .left = left,
                       .split = tree_[next->node].split,
                       .left_sums = buds_[left].sums,
                       .right_sums = buds_[left + 1].sums,
                       .left_search = search_for(buds_[left]),
                       .right_search = search_for(buds_[left + 1])});
    }
    if (batch.empty()) return;
    std::vector<Split> splits = backend_.expand(batch);
    BOOSTBIN_CHECK(splits.size() == 2 * batch.size());
    for (size_t index = 0; index < splits.size(); ++index) {
      tree_[batch[index / 2].left + (index % 2)].split = std::move(splits[index]);
    }
  }

  uint32_t make_children(uint32_t node) {
    const Split& split = tree_[node].split;
    const Bud& parent = buds_[node];
    Bud left{.sums = split.left,
             .bounds = parent.bounds,
             .depth = parent.depth + 1,
             .key = parent.key.child(0),
             .path = parent.path};
    if (features_.follows_paths()) left.path.push_back(split.feature);
    Bud right = left;
    right.sums = parent.sums - split.left;
    right.key = parent.key.child(1);

    const int direction = plan_.directions.empty() ? 0 : plan_.directions[split.feature];
    std::tie(left.bounds, right.bounds) =
        part_bounds(parent.bounds, direction, plan_.rules.value(left.sums, parent.bounds),
                    plan_.rules.value(right.sums, parent.bounds));

    buds_[node].children = static_cast<uint32_t>(buds_.size());
    add_node(std::move(left));
    add_node(std::move(right));
    return buds_[node].children;
  }

  Grown finish() {
    const Quantiser& quantiser = plan_.quantiser;
    const double unit = quantiser.value_unit();
    std::vector<NodeFacts> facts;
    facts.reserve(buds_.size());
    for (size_t node = 0; node < buds_.size(); ++node) {
      const Bud& bud = buds_[node];
      tree_[node].value = plan_.rules.value(bud.sums, bud.bounds) * unit;
      facts.push_back({.gain = tree_[node].left != 0 ? bud.gain * quantiser.score_unit() : 0,
                       .cover = static_cast<double>(bud.sums.hessian) / quantiser.hessian_scale});
    }
    return {std::move(tree_), std::move(facts)};
  }

  Backend& backend_;
  const TreePlan& plan_;
  const TreeParameters& settings_;
  FeatureSampler& features_;
  size_t splits_left_;
  GrownTree tree_;
  std::vector<Bud> buds_;
  std::set<Waiting> waiting_;
  uint32_t arrivals_ = 0;
};

}  // namespace

std::pair<Bounds, Bounds> part_bounds(Bounds parent, int direction, double left, double right) {
  if (direction == 0) return {parent, parent};
  const Bounds under{parent.lower, (left + right) / 2};
  const Bounds over{under.upper, parent.upper};
  return direction > 0 ? std::pair(under, over) : std::pair(over, under);
}

Grown grow_tree(Backend& backend, const TreePlan& plan, const TreeParameters& settings,
                FeatureSampler& features, RandomKey key) {
  return Grower(backend, plan, settings, features).grow(key);
}

}  // namespace boostbin
