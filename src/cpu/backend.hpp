#pragma once

#include <cstddef>
#include <memory>

#include "tree/backend.hpp"

namespace boostbin::cpu {

/// It keeps at most `histogram_bytes` of histograms for subtraction.
std::unique_ptr<Backend> make_backend(const BackendInput& input, size_t histogram_bytes);

}  // namespace boostbin::cpu
