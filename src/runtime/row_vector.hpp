#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "runtime/pager.hpp"

namespace boostbin {

template <typename T>
struct PagingAllocator {
  using value_type = T;

  PagingAllocator() = default;
  template <typename Other>
  explicit PagingAllocator(PagingAllocator<Other> /*other*/) {}

  T* allocate(size_t count) {
    Pager* const pager = Pager::active();
    void* const paged = pager != nullptr ? pager->allocate(count * sizeof(T)) : nullptr;
    return paged != nullptr ? static_cast<T*>(paged) : std::allocator<T>().allocate(count);
  }
  void deallocate(T* items, size_t count) {
    Pager* const pager = Pager::active();
    if (pager != nullptr && pager->release(items, count * sizeof(T))) return;
    std::allocator<T>().deallocate(items, count);
  }

  bool operator==(const PagingAllocator&) const = default;
};

/// A vector whose length follows the number of rows. Under `memory_limit` it is paged.
template <typename T>
using RowVector = std::vector<T, PagingAllocator<T>>;

}  // namespace boostbin
