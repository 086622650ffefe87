#include "cuda/emulator/threads.hpp"

#include <array>
#include <boost/context/detail/fcontext.hpp>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "base/random.hpp"
#include "cuda/emulator/memory.hpp"

dim3 threadIdx, blockIdx, blockDim, gridDim;  // NOLINT(readability-identifier-naming)

namespace emulator {

Moments moments;
constinit thread_local bool in_kernel = false;

namespace {

// Bare contexts, because a fault must drop its fibers without unwinding them.
namespace context = boost::context::detail;

constexpr unsigned warp_lanes = 32;
// Not a power of two, or the tops of all the stacks would share a few cache sets.
constexpr size_t stack_bytes = (size_t{32} << 10) + 448;
alignas(64) std::byte stacks[most_threads][stack_bytes];

using LaneValues = std::array<unsigned long long, warp_lanes>;

struct Warp {
  unsigned arrived = 0;
  LaneValues offered{};
  /// Stays put until every lane has come to the next exchange.
  LaneValues agreed{};
};

class Scheduler {
 public:
  void seed(uint64_t seed) {
    dice_ = boostbin::RandomKey(seed);
    throws_ = 0;
  }

  /// Removes a random item.
  unsigned draw(std::vector<unsigned>& items) {
    std::swap(items[dice_.below(throws_++, items.size())], items.back());
    const unsigned item = items.back();
    items.pop_back();
    return item;
  }

  /// Returns the cause of a fault, or null.
  const char* run_block(ThreadBody body, const void* call) {
    body_ = body;
    call_ = call;
    fault_ = nullptr;
    at_barrier_ = finished_ = 0;
    for (Warp& warp : warps_) warp.arrived = 0;
    for (unsigned thread = 0; thread < blockDim.x; ++thread) {
      fibers_[thread] = context::make_fcontext(std::end(stacks[thread]), stack_bytes, start);
    }
    ready_.clear();
    wake(0, blockDim.x);
    while (!ready_.empty() && fault_ == nullptr) {
      threadIdx.x = draw(ready_);
      in_kernel = true;
      fibers_[threadIdx.x] = context::jump_fcontext(fibers_[threadIdx.x], this).fctx;
      in_kernel = false;
    }
    if (fault_ != nullptr || finished_ == blockDim.x) return fault_;
    return "a barrier or shuffle that not every thread reaches";
  }

  void meet_block() {
    if (++at_barrier_ == blockDim.x) {
      at_barrier_ = 0;
      ++moments.barrier;
      wake(0, blockDim.x);
    }
    pause();
  }

  /// Every lane's value, once all have given theirs. As on a card, this does not order memory.
  const LaneValues& exchange(unsigned mask, unsigned long long value) {
    if (mask != ~0U) stop("a shuffle among part of a warp");
    Warp& warp = warps_[threadIdx.x / warp_lanes];
    warp.offered[threadIdx.x % warp_lanes] = value;
    if (++warp.arrived == warp_lanes) {
      warp.arrived = 0;
      warp.agreed = warp.offered;
      wake(threadIdx.x - (threadIdx.x % warp_lanes), warp_lanes);
    }
    pause();
    return warp.agreed;
  }

  [[noreturn]] void stop(const char* cause) {
    fault_ = cause;
    pause();
    std::abort();
  }

 private:
  static void start(context::transfer_t from) {
    Scheduler& self = *static_cast<Scheduler*>(from.data);
    self.host_ = from.fctx;
    self.body_(self.call_);
    ++self.finished_;
    self.pause();
  }

  void pause() { host_ = context::jump_fcontext(host_, nullptr).fctx; }

  void wake(unsigned first, unsigned count) {
    for (unsigned thread = first; thread < first + count; ++thread) ready_.push_back(thread);
  }

  boostbin::RandomKey dice_;
  uint32_t throws_ = 0;
  ThreadBody body_ = nullptr;
  const void* call_ = nullptr;
  const char* fault_ = nullptr;
  context::fcontext_t host_ = nullptr;
  std::array<context::fcontext_t, most_threads> fibers_{};
  std::array<Warp, most_threads / warp_lanes> warps_;
  std::vector<unsigned> ready_;
  unsigned at_barrier_ = 0;
  unsigned finished_ = 0;
};

Scheduler scheduler;

}  // namespace

void seed_schedule(uint64_t seed) { scheduler.seed(seed); }

void fault(const char* cause) { scheduler.stop(cause); }

void assume(bool fact) {
  if (!fact) fault("a false assumption");
}

std::string run_grid(const cudaLaunchConfig_t& config, ThreadBody body, const void* call) {
  gridDim = config.gridDim;
  blockDim = config.blockDim;
  threadIdx = {0, 0, 0};
  std::vector<unsigned> blocks(size_t{gridDim.x} * gridDim.y * gridDim.z);
  std::iota(blocks.begin(), blocks.end(), 0);
  moments.launch = ++moments.barrier;
  while (!blocks.empty()) {
    const unsigned block = scheduler.draw(blocks);
    blockIdx = {block % gridDim.x, block / gridDim.x % gridDim.y, block / gridDim.x / gridDim.y};
    moments.block = ++moments.barrier;
    renew_shared_memory(config.dynamicSmemBytes);
    if (const char* cause = scheduler.run_block(body, call)) {
      return cause + (" in thread " + std::to_string(threadIdx.x)) + " of block " +
             std::to_string(block);
    }
  }
  return {};
}

}  // namespace emulator

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's names.
using emulator::scheduler;
using emulator::warp_lanes;

void __syncthreads() { scheduler.meet_block(); }

unsigned __ballot_sync(unsigned mask, int vote) {
  const emulator::LaneValues& votes = scheduler.exchange(mask, vote != 0 ? 1 : 0);
  unsigned ballot = 0;
  for (unsigned lane = 0; lane < warp_lanes; ++lane) ballot |= votes[lane] << lane;
  return ballot;
}

unsigned long long __shfl_sync(unsigned mask, unsigned long long value, int lane) {
  return scheduler.exchange(mask, value)[lane % warp_lanes];
}

unsigned long long __shfl_up_sync(unsigned mask, unsigned long long value, unsigned distance) {
  const unsigned lane = threadIdx.x % warp_lanes;
  return __shfl_sync(mask, value, lane < distance ? lane : lane - distance);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
