#include "runtime/buffer.hpp"

#include <sys/mman.h>

#include <cstring>
#include <new>

#include "runtime/pager.hpp"

namespace boostbin {
namespace {

constexpr size_t mapped_from = size_t{256} << 10;
constexpr std::align_val_t cache_line{64};

}  // namespace

void* map_huge_pages(size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

std::unique_ptr<void, ReleaseBytes> allocate_zeroed(size_t bytes, Paging paging) {
  if (Pager* const pager = Pager::active(); pager != nullptr && paging != Paging::never) {
    if (void* const memory = pager->allocate(bytes, paging)) return {memory, {bytes}};
  }
  if (bytes < mapped_from) return {std::memset(operator new(bytes, cache_line), 0, bytes), {bytes}};
  return {map_huge_pages(bytes), {bytes}};
}

void ReleaseBytes::operator()(void* memory) const {
  if (Pager::active() != nullptr && Pager::active()->release(memory, bytes)) return;
  if (bytes < mapped_from) {
    operator delete(memory, cache_line);
  } else {
    munmap(memory, bytes);
  }
}

}  // namespace boostbin
