#pragma once

// Puts a node's categories in order, after which they are searched as a number's bins are.

#include <cstdint>
#include <span>

#include "cpu/split_search.hpp"

namespace boostbin::cpu {

struct CategoryOrder {
  /// Each has its rank in the high half and its bin in the low one.
  std::span<const uint64_t> entries;
  /// For each place in the order, the sums up to it.
  TileHistogram prefixes;
  Sums loose;

  /// The bins that go left, of `bin_count`.
  [[nodiscard]] BitField left_bins(const Candidate& candidate, uint32_t bin_count) const;
};

/// Valid until this thread's next call.
CategoryOrder order_categories(const SearchJob& job, const TileFeature& feature);

}  // namespace boostbin::cpu
