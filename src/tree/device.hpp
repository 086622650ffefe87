#pragma once

#include <memory>

#include "binning/binner.hpp"
#include "tree/backend.hpp"

namespace boostbin {

/// The CPU or one GPU: all that training needs of either.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  virtual std::unique_ptr<Binner> make_binner() = 0;
  virtual std::unique_ptr<Backend> make_backend(const BackendInput& input) = 0;
  /// Whether different threads may each drive a back end of their own at once.
  [[nodiscard]] virtual bool allows_parallel_backends() const { return false; }
};

}  // namespace boostbin
