#pragma once

#include <memory>

#include "binning/binner.hpp"

namespace boostbin::cuda {

std::unique_ptr<Binner> make_binner(int ordinal);

}  // namespace boostbin::cuda
