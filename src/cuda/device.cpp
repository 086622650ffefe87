#include "cuda/device.hpp"

#include <cuda_runtime.h>
#include <fmt/core.h>

#include <utility>

#include "boostbin/error.hpp"
#include "cuda/backend.hpp"
#include "cuda/binner.hpp"
#include "cuda/memory.hpp"

namespace boostbin {
namespace {

constexpr int oldest_architecture = 75;

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(int ordinal) : ordinal_(ordinal) {}

  std::unique_ptr<Binner> make_binner() override { return cuda::make_binner(ordinal_); }
  std::unique_ptr<Backend> make_backend(const BackendInput& input) override {
    return cuda::make_backend(ordinal_, input);
  }

 private:
  int ordinal_;
};

uint64_t rated_bandwidth(int ordinal, const cudaDeviceProp& properties) {
  int kilohertz = 0;
  cuda::check(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, ordinal),
              "describe a GPU");
  // Data moves on both edges of the clock.
  return uint64_t{2000} * kilohertz * (properties.memoryBusWidth / 8);
}

int count_gpus() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    // CUDA gives one status for an old driver and for none.
    int driver = 0;
    cuda::check(cudaDriverGetVersion(&driver), "find its driver");
    throw ResourceError(
        driver == 0 ? "there is no NVIDIA driver"
                    : fmt::format("the NVIDIA driver supports only CUDA {}", driver / 1000),
        fmt::format("install a driver for CUDA {}, or use --device cpu", CUDART_VERSION / 1000));
  }
  cuda::check(status, "find a GPU");
  return count;
}

}  // namespace

std::vector<GpuFacts> list_gpus() {
  std::vector<GpuFacts> gpus;
  for (int ordinal = 0, count = count_gpus(); ordinal < count; ++ordinal) {
    cudaDeviceProp properties{};
    cuda::check(cudaGetDeviceProperties(&properties, ordinal), "describe a GPU");
    gpus.push_back({.name = properties.name,
                    .architecture = (10 * properties.major) + properties.minor,
                    .multiprocessors = static_cast<uint32_t>(properties.multiProcessorCount),
                    .memory_bytes = properties.totalGlobalMem,
                    .bytes_per_second = rated_bandwidth(ordinal, properties)});
  }
  return gpus;
}

std::unique_ptr<Device> open_cuda_device(int ordinal) {
  const std::vector<GpuFacts> gpus = list_gpus();
  if (ordinal < 0 || std::cmp_greater_equal(ordinal, gpus.size())) {
    throw ResourceError(fmt::format("there is no GPU cuda:{}", ordinal),
                        "run 'boostbin devices' to list the GPUs");
  }
  if (const GpuFacts& gpu = gpus[ordinal]; gpu.architecture < oldest_architecture) {
    throw ResourceError(fmt::format("the {} is sm_{}, and boostbin needs sm_{} or later", gpu.name,
                                    gpu.architecture, oldest_architecture),
                        "a newer card, or --device cpu");
  }
  cuda::check(cudaSetDevice(ordinal), "open the GPU");
  return std::make_unique<CudaDevice>(ordinal);
}

}  // namespace boostbin
