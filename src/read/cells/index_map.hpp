#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace boostbin {

/// From LibSVM indices to column numbers. Small indices go straight to an array; the large ones of
/// hashed features take memory only where they occur.
class IndexMap {
 public:
  static constexpr uint32_t absent = ~uint32_t{0};

  [[nodiscard]] uint32_t find(uint32_t index) const {
    if (index < small_.size()) return small_[index];
    const auto found = large_.find(index);
    return found != large_.end() ? found->second : absent;
  }

  void set(uint32_t index, uint32_t column) {
    constexpr uint32_t small_indices = uint32_t{1} << 20;
    if (index >= small_indices) {
      large_[index] = column;
      return;
    }
    if (index >= small_.size()) small_.resize(std::bit_ceil(index + 1), absent);
    small_[index] = column;
  }

 private:
  std::vector<uint32_t> small_;
  std::unordered_map<uint32_t, uint32_t> large_;
};

}  // namespace boostbin
