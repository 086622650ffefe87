#pragma once

// A GPU on the CPU, for tests. It runs the source that nvcc compiles, with a fiber for each thread,
// and is stricter than a card: it refuses races, divergent barriers, stray or misaligned addresses
// and reads of unwritten memory, and it leaves queued work undone until the host waits.

#include <cstddef>
#include <cstdint>

namespace emulator {

/// The launch and shared-memory limits are always those of sm_75, the oldest card supported.
struct Card {
  size_t memory_bytes = size_t{128} << 20;
  int multiprocessors = 2;
  /// Shuffles the order of blocks and threads.
  uint64_t seed = 0;
};

/// Swaps the card, which must be idle, and forgets any fault.
void install(const Card& card);

struct Activity {
  size_t launches = 0;
  /// Every call that blocks the host on a real card, allocation and release included.
  size_t waits = 0;
  size_t bytes_to_host = 0;
  /// Loads, stores and atomics that kernels made in device memory.
  size_t accesses = 0;
};

/// What has happened since the last call.
Activity take_activity();

}  // namespace emulator
