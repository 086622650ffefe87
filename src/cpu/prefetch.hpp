#pragma once

#include <cstddef>

namespace boostbin::cpu {

/// Asks for the `count` items that a loop now at `items` will reach a page later. The processor's
/// own prefetching ends with each page, so a loop over a long array would wait at every one.
template <typename T>
[[gnu::always_inline]] inline void prefetch_page_ahead(const T* items, size_t count = 1) {
  constexpr size_t page = 4096 / sizeof(T);
  constexpr size_t line = 64 / sizeof(T);
  for (size_t item = 0; item < count; item += line) __builtin_prefetch(items + page + item, 0, 2);
}

}  // namespace boostbin::cpu
