#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace boostbin {

/// The histograms kept for subtraction (Ke et al. 2017): which node's lies in which slot of a
/// bounded pool. A node that has none when it is expanded has both children built from their rows.
class HistogramSlots {
 public:
  using Slot = std::optional<uint32_t>;

  explicit HistogramSlots(size_t capacity) : capacity_(capacity) {}

  /// Frees every slot, for a new tree.
  void clear();

  /// Removes the node's claim. The slot stays in use until it is assigned or released.
  Slot take(uint32_t node);
  /// A free slot, a used one before a new; or else that of the oldest node that has one; or else
  /// none. Take a batch's parents before this, and assign its children after, so that none is
  /// evicted.
  Slot acquire();
  void assign(uint32_t node, Slot slot);
  void release(Slot slot);

 private:
  size_t capacity_;
  uint32_t never_used_ = 0;
  std::vector<uint32_t> free_;
  std::map<uint32_t, uint32_t> by_node_;
};

}  // namespace boostbin
