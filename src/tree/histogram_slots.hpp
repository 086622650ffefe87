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
  void clear() {
    never_used_ = 0;
    free_.clear();
    by_node_.clear();
  }

  /// Removes the node's claim. The slot stays in use until it is assigned or released.
  Slot take(uint32_t node) {
    const auto claim = by_node_.extract(node);
    return claim ? Slot(claim.mapped()) : std::nullopt;
  }

  /// A free slot, a used one before a new; or else that of the oldest node that has one; or else
  /// none. Take a batch's parents before this, and assign its children after, so that none is
  /// evicted.
  Slot acquire() {
    if (!free_.empty()) {
      const uint32_t slot = free_.back();
      free_.pop_back();
      return slot;
    }
    if (never_used_ < capacity_) return never_used_++;
    return by_node_.empty() ? std::nullopt : take(by_node_.begin()->first);
  }

  void assign(uint32_t node, Slot slot) {
    if (slot) by_node_[node] = *slot;
  }

  void release(Slot slot) {
    if (slot) free_.push_back(*slot);
  }

 private:
  size_t capacity_;
  uint32_t never_used_ = 0;
  std::vector<uint32_t> free_;
  std::map<uint32_t, uint32_t> by_node_;
};

}  // namespace boostbin
