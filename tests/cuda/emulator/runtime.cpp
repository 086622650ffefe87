// The runtime's calls. Work joins its stream's queue and is done as late as CUDA allows.

#include <cuda_runtime.h>

#include <algorithm>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include "cuda/emulator/emulator.hpp"
#include "cuda/emulator/memory.hpp"
#include "cuda/emulator/threads.hpp"

struct CUstream_st {  // NOLINT(readability-identifier-naming)
  std::vector<std::function<void()>> queue;
};

namespace emulator {
namespace {

constexpr size_t default_shared_bytes = size_t{48} << 10;
constexpr size_t most_argument_bytes = 4096;
constexpr unsigned most_blocks_in_x = (1U << 31) - 1;
constexpr unsigned most_blocks_in_y_or_z = 65535;

using Lock = std::scoped_lock<std::mutex>;
std::mutex runtime_mutex;

Card installed;
Activity activity;
/// Once a kernel has gone wrong, every wait fails, as on a card.
std::string failure;
std::set<cudaStream_t> streams;
std::map<const std::byte*, std::vector<std::byte>> pinned;
std::map<const void*, size_t> raised_shared_limits;
alignas(16) std::byte running_call[most_argument_bytes];

bool is_pinned(const void* memory) {
  const auto* const address = static_cast<const std::byte*>(memory);
  const auto after = pinned.upper_bound(address);
  if (after == pinned.begin()) return false;
  const auto& [start, bytes] = *std::prev(after);
  return std::less()(address, start + bytes.size());
}

cudaError_t drain(cudaStream_t stream) {
  if (!stream->queue.empty()) {
    const OpenDeviceMemory open;
    for (const auto& work : std::exchange(stream->queue, {})) {
      if (failure.empty()) work();
    }
  }
  return failure.empty() ? cudaSuccess : cudaErrorLaunchFailure;
}

void drain_all() {
  ++activity.waits;
  std::ranges::for_each(streams, drain);
}

bool is_legal(const cudaLaunchConfig_t& config, const void* kernel, size_t argument_bytes) {
  const auto within = [](unsigned count, unsigned most) { return count >= 1 && count <= most; };
  const auto raised = raised_shared_limits.find(kernel);
  const size_t shared_limit =
      raised == raised_shared_limits.end() ? default_shared_bytes : raised->second;
  return within(config.gridDim.x, most_blocks_in_x) &&
         within(config.gridDim.y, most_blocks_in_y_or_z) &&
         within(config.gridDim.z, most_blocks_in_y_or_z) &&
         within(config.blockDim.x, most_threads) && config.blockDim.y * config.blockDim.z == 1 &&
         config.dynamicSmemBytes <= shared_limit && argument_bytes <= most_argument_bytes;
}

std::vector<std::byte> copy_of(const void* memory, size_t bytes) {
  const auto* const first = static_cast<const std::byte*>(memory);
  return {first, first + bytes};
}

cudaError_t copy_to_device(void* to, const void* from, size_t bytes, cudaStream_t stream) {
  if (!is_allocated(to, bytes) || is_allocated(from, 1)) return cudaErrorInvalidValue;
  // The driver copies ordinary memory at once, but reads pinned memory when its turn comes.
  auto staged = is_pinned(from) ? std::vector<std::byte>() : copy_of(from, bytes);
  stream->queue.emplace_back([=, staged = std::move(staged)] {
    std::memcpy(to, staged.empty() ? from : staged.data(), bytes);
    note_host_write(to, bytes);
  });
  return cudaSuccess;
}

cudaError_t copy_to_host(void* to, const void* from, size_t bytes, cudaStream_t stream) {
  if (!is_allocated(from, bytes) || is_allocated(to, 1)) return cudaErrorInvalidValue;
  activity.bytes_to_host += bytes;
  // A copy to ordinary memory may block, or may not: it is counted as a wait, and still put off.
  if (!is_pinned(to)) ++activity.waits;
  stream->queue.emplace_back([=] { std::memcpy(to, from, bytes); });
  return cudaSuccess;
}

}  // namespace

void install(const Card& card) {
  const Lock lock(runtime_mutex);
  installed = card;
  failure.clear();
  raised_shared_limits.clear();
  seed_schedule(card.seed);
}

Activity take_activity() {
  const Lock lock(runtime_mutex);
  activity.accesses = take_access_count();
  return std::exchange(activity, {});
}

cudaError_t enqueue_launch(const cudaLaunchConfig_t& config, const void* kernel, ThreadBody body,
                           std::span<const std::byte> call) {
  const Lock lock(runtime_mutex);
  if (!is_legal(config, kernel, call.size())) return cudaErrorInvalidConfiguration;
  ++activity.launches;
  config.stream->queue.emplace_back([=, bytes = copy_of(call.data(), call.size())] {
    std::ranges::copy(bytes, running_call);
    failure = run_grid(config, body, running_call);
  });
  return cudaSuccess;
}

}  // namespace emulator

// NOLINTBEGIN(readability-identifier-naming): CUDA's names.
using namespace emulator;

const char* cudaGetErrorString(cudaError_t error) {
  switch (error) {
    case cudaErrorLaunchFailure:
      return failure.c_str();
    case cudaErrorInvalidConfiguration:
      return "an illegal launch";
    case cudaErrorMemoryAllocation:
      return "out of memory";
    default:
      return "an invalid argument";
  }
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int ordinal) {
  *properties = {"Emulated GPU", 7, 5, installed.multiprocessors, 8, installed.memory_bytes};
  return cudaSetDevice(ordinal);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr /*attribute*/, int ordinal) {
  *value = 500'000;
  return cudaSetDevice(ordinal);
}

cudaError_t cudaSetDevice(int ordinal) {
  return ordinal == 0 ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  const Lock lock(runtime_mutex);
  *total = installed.memory_bytes;
  *free = *total - allocated_bytes();
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  const Lock lock(runtime_mutex);
  ++activity.waits;
  *memory = bytes <= installed.memory_bytes - allocated_bytes() ? allocate(bytes) : nullptr;
  return *memory != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaFree(void* memory) {
  const Lock lock(runtime_mutex);
  drain_all();
  return release(memory) ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaMallocHost(void** memory, size_t bytes) {
  const Lock lock(runtime_mutex);
  ++activity.waits;
  std::vector<std::byte> block(bytes, std::byte{0xa5});
  *memory = block.data();
  pinned[static_cast<std::byte*>(*memory)] = std::move(block);
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* memory) {
  const Lock lock(runtime_mutex);
  drain_all();
  return pinned.erase(static_cast<std::byte*>(memory)) == 1 ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  const Lock lock(runtime_mutex);
  *stream = *streams.insert(new CUstream_st).first;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const Lock lock(runtime_mutex);
  drain(stream);
  streams.erase(stream);
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const Lock lock(runtime_mutex);
  ++activity.waits;
  return drain(stream);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  const Lock lock(runtime_mutex);
  return (kind == cudaMemcpyHostToDevice ? copy_to_device : copy_to_host)(to, from, bytes, stream);
}

cudaError_t cudaMemsetAsync(void* memory, int byte, size_t bytes, cudaStream_t stream) {
  const Lock lock(runtime_mutex);
  if (!is_allocated(memory, bytes)) return cudaErrorInvalidValue;
  stream->queue.emplace_back([=] { note_host_write(std::memset(memory, byte, bytes), bytes); });
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute /*attribute*/, int value) {
  const Lock lock(runtime_mutex);
  if (value < 0 || std::cmp_greater(value, most_shared_bytes)) return cudaErrorInvalidValue;
  raised_shared_limits[kernel] = value;
  return cudaSuccess;
}
// NOLINTEND(readability-identifier-naming)
