#pragma once

#include <cstddef>
#include <memory>

#include "tree/device.hpp"

namespace boostbin {

/// `histogram_bytes` bounds the pool of histograms kept for subtraction.
std::unique_ptr<Device> open_cpu_device(size_t histogram_bytes = size_t{256} << 20);

}  // namespace boostbin
