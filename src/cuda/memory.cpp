#include "cuda/memory.hpp"

#include <cuda_runtime.h>
#include <fmt/core.h>

#include "boostbin/error.hpp"
#include "runtime/log.hpp"

namespace boostbin::cuda {
namespace {

[[noreturn]] void refuse_memory(size_t bytes) {
  constexpr size_t mebibyte = size_t{1} << 20;
  throw ResourceError(
      fmt::format("the GPU has too little memory: {} MiB are needed, and {} MiB are free",
                  divide_up(bytes, mebibyte), free_bytes() / mebibyte),
      "a card with more free memory, or --device cpu, which gives the same model");
}

}  // namespace

void check(int status, const char* action) {
  if (status == cudaSuccess) return;
  throw ResourceError(fmt::format("CUDA could not {}: {}", action,
                                  cudaGetErrorString(static_cast<cudaError_t>(status))),
                      "--device cpu, which gives the same model");
}

size_t free_bytes() {
  size_t free = 0;
  size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measure the GPU's memory");
  return free;
}

void require_free_bytes(size_t bytes) {
  if (bytes > free_bytes()) refuse_memory(bytes);
}

void ReleaseMemory::operator()(std::byte* memory) const {
  // This fails only after another call has, and that one has thrown.
  const cudaError_t status = pinned ? cudaFreeHost(memory) : cudaFree(memory);
  if (status != cudaSuccess) log::detail("CUDA could not free: {}", cudaGetErrorString(status));
}

OwnedMemory allocate_on_device(size_t bytes) {
  if (bytes == 0) return nullptr;
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) refuse_memory(bytes);
  check(status, "allocate memory");
  return {static_cast<std::byte*>(memory), {.pinned = false}};
}

OwnedMemory allocate_pinned(size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), "pin host memory");
  return {static_cast<std::byte*>(memory), {.pinned = true}};
}

}  // namespace boostbin::cuda
