#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/bit_field.hpp"
#include "base/random.hpp"
#include "boostbin/parameters.hpp"

namespace boostbin {

/// Decides which features a tree, a level and a node may use: the three column samplings, each
/// drawn from the one before, and the interaction constraints.
class FeatureSampler {
 public:
  /// `varying` are the features that are not constant. A branch may use the features of one of
  /// `groups`; a feature in none is a group of its own. With no groups, anything goes.
  FeatureSampler(std::vector<uint32_t> varying, size_t feature_count,
                 const SamplingParameters& sampling, std::vector<BitField> groups);

  /// Starts a tree, and returns its features.
  BitField start_tree(RandomKey key);
  /// Empty when the node may use all the tree's features. `path` has the features split on above
  /// the node, and `key` follows the branches taken to it.
  BitField node_features(uint32_t depth, RandomKey key, const std::vector<uint32_t>& path);

  [[nodiscard]] bool follows_paths() const { return !groups_.empty(); }

 private:
  [[nodiscard]] BitField as_set(const std::vector<uint32_t>& features) const;
  [[nodiscard]] BitField allowed_below(const std::vector<uint32_t>& path) const;

  std::vector<uint32_t> varying_;
  size_t feature_count_;
  SamplingParameters sampling_;
  std::vector<BitField> groups_;
  RandomKey tree_key_;
  std::vector<uint32_t> tree_;
  std::vector<std::vector<uint32_t>> levels_;
};

}  // namespace boostbin
