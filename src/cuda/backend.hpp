#pragma once

#include <memory>

#include "tree/backend.hpp"

namespace boostbin::cuda {

/// Copies the data to the card, or throws a `ResourceError` that says how much memory that needs.
std::unique_ptr<Backend> make_backend(int ordinal, const BackendInput& input);

}  // namespace boostbin::cuda
