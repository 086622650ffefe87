#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace boostbin {

/// How often each of a few numbers occurs: an open hash table, since it sees every cell.
class ValueCounts {
 public:
  struct Entry {
    float value = 0;
    /// 0 in a free slot.
    uint32_t count = 0;
  };

  void add(float value, uint32_t count = 1) {
    Entry& entry = find(value);
    const bool fresh = entry.count == 0;
    entry = {value, entry.count + count};
    if (fresh && 2 * ++size_ > slots_.size()) grow();
  }

  [[nodiscard]] size_t size() const { return size_; }

  [[nodiscard]] std::vector<Entry> entries() const {
    std::vector<Entry> used = slots_;
    std::erase_if(used, [](const Entry& entry) { return entry.count == 0; });
    return used;
  }

 private:
  Entry& find(float value) {
    const size_t mask = slots_.size() - 1;
    size_t slot = ((std::bit_cast<uint32_t>(value) * uint64_t{0x9e3779b97f4a7c15}) >> 44) & mask;
    while (slots_[slot].count != 0 && slots_[slot].value != value) slot = (slot + 1) & mask;
    return slots_[slot];
  }

  void grow() {
    for (const Entry& entry : std::exchange(slots_, std::vector<Entry>(4 * slots_.size()))) {
      if (entry.count != 0) find(entry.value) = entry;
    }
  }

  std::vector<Entry> slots_ = std::vector<Entry>(4);
  size_t size_ = 0;
};

}  // namespace boostbin
