#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "cuda/memory.hpp"

namespace boostbin::cuda {

/// The memory behind `HistogramSlots`. It is allocated a slab at a time, when first used.
class HistogramPool {
 public:
  /// Enough for the children of one node. The pool has these whatever its budget.
  static constexpr size_t least_slots = 2;

  HistogramPool() = default;
  HistogramPool(size_t histogram_size, size_t budget_bytes) : histogram_size_(histogram_size) {
    constexpr size_t most_slots = 4096;
    constexpr size_t most_slab_slots = 128;
    constexpr size_t slab_bytes = size_t{16} << 20;
    const size_t bytes = std::max<size_t>(1, histogram_size * sizeof(int64_t));
    const size_t slots = std::clamp(budget_bytes / bytes, least_slots, most_slots);
    slab_slots_ = std::clamp<size_t>(slab_bytes / bytes, 1, std::min(slots, most_slab_slots));
    slabs_.resize(slots / slab_slots_);
  }

  [[nodiscard]] size_t slots() const { return slabs_.size() * slab_slots_; }
  [[nodiscard]] size_t histogram_size() const { return histogram_size_; }

  int64_t* operator[](size_t slot) {
    const DeviceSpan<int64_t> slab =
        slabs_[slot / slab_slots_].reserve(slab_slots_ * histogram_size_);
    return slab.data + (slot % slab_slots_ * histogram_size_);
  }

 private:
  size_t histogram_size_ = 0;
  size_t slab_slots_ = 0;
  std::vector<DeviceBuffer<int64_t>> slabs_;
};

}  // namespace boostbin::cuda
