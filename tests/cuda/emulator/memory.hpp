#pragma once

// Device and shared memory, and the history of each word in them.

#include <cstddef>

namespace emulator {

/// Null if the address space is used up. The memory is poisoned, and counts as unwritten.
void* allocate(size_t bytes);
/// False if `memory` is not the start of an allocation.
bool release(void* memory);
size_t allocated_bytes();

/// Whether the range lies within one allocation.
bool is_allocated(const void* memory, size_t bytes);
void note_host_write(const void* memory, size_t bytes);

void renew_shared_memory(size_t bytes);

/// Kernels' accesses to device memory since the last call.
size_t take_access_count();

/// Device memory can be touched only while one of these lives, so host code that does so crashes.
struct OpenDeviceMemory {
  OpenDeviceMemory();
  OpenDeviceMemory(const OpenDeviceMemory&) = delete;
  OpenDeviceMemory& operator=(const OpenDeviceMemory&) = delete;
  ~OpenDeviceMemory();
};

}  // namespace emulator
