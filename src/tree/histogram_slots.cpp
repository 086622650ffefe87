#include "tree/histogram_slots.hpp"

namespace boostbin {

void HistogramSlots::clear() {
  never_used_ = 0;
  free_.clear();
  by_node_.clear();
}

HistogramSlots::Slot HistogramSlots::take(uint32_t node) {
  const auto claim = by_node_.extract(node);
  return claim ? Slot(claim.mapped()) : std::nullopt;
}

HistogramSlots::Slot HistogramSlots::acquire() {
  if (!free_.empty()) {
    const uint32_t slot = free_.back();
    free_.pop_back();
    return slot;
  }
  if (never_used_ < capacity_) return never_used_++;
  return by_node_.empty() ? std::nullopt : take(by_node_.begin()->first);
}

void HistogramSlots::assign(uint32_t node, Slot slot) {
  if (slot) by_node_[node] = *slot;
}

void HistogramSlots::release(Slot slot) {
  if (slot) free_.push_back(*slot);
}

}  // namespace boostbin
