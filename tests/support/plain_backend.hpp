#pragma once

#include <cstddef>
#include <memory>

#include "tree/device.hpp"

namespace boostbin::test {

/// A device whose back end is plain loops over rows, with no layout, subtraction, SIMD or threads.
/// Sums are integers, so a real back end must match it exactly. It asks for batches of `batch`.
std::unique_ptr<Device> open_plain_device(size_t batch = 1);

}  // namespace boostbin::test
