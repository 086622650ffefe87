#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "cuda/node_task.hpp"
#include "cuda/stream.hpp"
#include "tree/backend.hpp"

namespace boostbin::cuda {

struct SearchedFeature {
  FeatureBins bins;
  uint32_t number = 0;
  int direction = 0;
};

/// Features that are searched in the same way, and the blocks that do so for each node.
struct FeatureList {
  DeviceSpan<const SearchedFeature> features;
  uint32_t blocks = 0;
};

/// What the search of one tree's nodes reads.
struct SearchPlan {
  SplitRules rules;
  SumFormat format;
  /// Numbers with a few bins take a thread each, other numbers a warp, and categories a block.
  FeatureList few_bins;
  FeatureList many_bins;
  FeatureList categorical;
  /// The most bins of any categorical feature.
  uint32_t most_categories = 0;
};

class SplitSearch {
 public:
  SplitSearch(Stream& stream, std::span<const FeatureBins> features);

  static size_t bytes_needed(std::span<const FeatureBins> features);

  void prepare(const TreePlan& plan, const SumFormat& format);

  /// Sets each node's `best`. Returns an equal number of words for each node, which hold its
  /// `left_bins` if that split is categorical, and last until the stream's next wait.
  DeviceSpan<uint32_t> search(DeviceSpan<NodeTask> nodes);

  /// The split of a searched node, from host copies of what `search` gave.
  [[nodiscard]] Split split_of(std::span<const NodeTask> nodes, std::span<const uint32_t> words,
                               size_t index) const;

 private:
  Stream& stream_;
  std::span<const FeatureBins> features_;
  SearchPlan plan_;
  DeviceBuffer<SearchedFeature> searched_;
  /// Where features too big for shared memory are sorted.
  DeviceBuffer<uint64_t> spare_keys_;
};

}  // namespace boostbin::cuda
