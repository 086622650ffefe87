#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <limits>
#include <span>
#include <vector>

namespace boostbin {

/// The highest few of the weighted values that it is offered, whatever their order.
class Extremes {
 public:
  struct Entry {
    float value = 0;
    float weight = 0;
  };
  static constexpr size_t count = 512;

  /// Every value above it is among the entries.
  [[nodiscard]] float bar() const { return bar_; }
  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

  void offer(Entry entry) {
    if (entry.value <= bar_) return;
    entries_.push_back(entry);
    if (entries_.size() >= 2 * count) trim();
  }

  /// Raises the bar to the value at place `count`, if so many were offered.
  void trim() {
    if (entries_.size() < count) return;
    const auto last = entries_.begin() + (count - 1);
    std::ranges::nth_element(entries_, last, std::greater(), &Entry::value);
    bar_ = last->value;
    entries_.resize(count);
  }

 private:
  float bar_ = -std::numeric_limits<float>::infinity();
  std::vector<Entry> entries_;
};

}  // namespace boostbin
