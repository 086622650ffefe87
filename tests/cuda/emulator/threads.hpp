#pragma once

// Runs a grid: block after block, and within a block whichever thread the dice pick.

#include <cuda_runtime.h>

#include <cstdint>
#include <string>

namespace emulator {

constexpr unsigned most_threads = 1024;
constexpr size_t most_shared_bytes = size_t{64} << 10;

/// When the running launch and block began and the block last met at a barrier, on a clock that
/// ticks at each of these.
struct Moments {
  uint32_t launch = 0;
  uint32_t block = 0;
  uint32_t barrier = 0;
};
extern Moments moments;

/// Whether the caller is a thread of a kernel.
extern constinit thread_local bool in_kernel;

void seed_schedule(uint64_t seed);

/// Returns what went wrong, or nothing.
std::string run_grid(const cudaLaunchConfig_t& config, ThreadBody body, const void* call);

/// Abandons the launch, from one of its threads.
[[noreturn]] void fault(const char* cause);

}  // namespace emulator
