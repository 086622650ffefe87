#include "tree/feature_sampler.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace boostbin {
namespace {

/// `fraction` of `features`, and at least one: the head of a shuffle.
std::vector<uint32_t> draw_features(std::vector<uint32_t> features, double fraction,
                                    RandomKey key) {
  if (fraction >= 1 || features.empty()) return features;
  const auto size = static_cast<uint32_t>(features.size());
  const auto wanted = std::max(1U, static_cast<uint32_t>(std::lround(fraction * size)));
  for (uint32_t place = 0; place < wanted; ++place) {
    std::swap(features[place], features[place + key.below(place, size - place)]);
  }
  features.resize(wanted);
  return features;
}

}  // namespace

FeatureSampler::FeatureSampler(std::vector<uint32_t> varying, size_t feature_count,
                               const SamplingParameters& sampling, std::vector<BitField> groups)
    : varying_(std::move(varying)),
      feature_count_(feature_count),
      sampling_(sampling),
      groups_(std::move(groups)) {}

BitField FeatureSampler::start_tree(RandomKey key) {
  tree_key_ = key;
  tree_ = draw_features(varying_, *sampling_.colsample_tree, key.child(Purpose::tree_features));
  levels_.clear();
  return as_set(tree_);
}

BitField FeatureSampler::node_features(uint32_t depth, RandomKey key,
                                       const std::vector<uint32_t>& path) {
  if (*sampling_.colsample_level >= 1 && *sampling_.colsample_node >= 1 && path.empty()) return {};
  while (levels_.size() <= depth) {
    const RandomKey level_key = tree_key_.child(Purpose::level_features).child(levels_.size());
    levels_.push_back(draw_features(tree_, *sampling_.colsample_level, level_key));
  }
  std::vector<uint32_t> features = levels_[depth];
  if (!path.empty()) {
    const BitField allowed = allowed_below(path);
    std::erase_if(features, [&](uint32_t feature) { return !allowed.test(feature); });
  }
  return as_set(draw_features(std::move(features), *sampling_.colsample_node, key));
}

BitField FeatureSampler::as_set(const std::vector<uint32_t>& features) const {
  BitField set(feature_count_);
  for (const uint32_t feature : features) set.set(feature);
  return set;
}

BitField FeatureSampler::allowed_below(const std::vector<uint32_t>& path) const {
  BitField allowed = as_set(path);
  for (const BitField& group : groups_) {
    if (std::ranges::all_of(path, [&](uint32_t used) { return group.test(used); }))
      allowed |= group;
  }
  return allowed;
}

}  // namespace boostbin
