#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace boostbin {

/// Bytes after a buffer's end that may be read, so that SIMD loops and prefetches need no tail.
constexpr size_t buffer_padding = 512;

/// Whether `memory_limit` may put an array in pages. That suits what grows with the rows, and
/// least what is written over and over.
enum class Paging : uint8_t { allowed, last_resort, never };

/// Zeroed memory, for `munmap`.
void* map_huge_pages(size_t bytes);

struct ReleaseBytes {
  size_t bytes = 0;
  void operator()(void* memory) const;
};
std::unique_ptr<void, ReleaseBytes> allocate_zeroed(size_t bytes, Paging paging);

/// A zeroed, cache-aligned, padded array of fixed size. A large one lies on huge pages, which
/// spares gathers their TLB misses, and takes memory only where it is written.
template <typename T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(size_t size, Paging paging = Paging::allowed)
      : memory_(allocate_zeroed((size * sizeof(T)) + buffer_padding, paging)), size_(size) {}

  [[nodiscard]] size_t size() const { return memory_ ? size_ : 0; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  T* data() { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(memory_.get()); }
  T& operator[](size_t index) { return data()[index]; }
  const T& operator[](size_t index) const { return data()[index]; }
  T* begin() { return data(); }
  T* end() { return data() + size(); }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size(); }

 private:
  std::unique_ptr<void, ReleaseBytes> memory_;
  size_t size_ = 0;
};

}  // namespace boostbin
