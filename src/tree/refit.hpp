#pragma once

#include <cstdint>
#include <span>

#include "tree/grower.hpp"

namespace boostbin {

/// Gives each leaf its refitted step, moved as far as the monotone constraints and `max_step`
/// (0 for none) demand. The bounds found during growth are no use here: they are in the scale of
/// the gradients, which for a quantile has nothing to do with the label's.
void adopt_steps(Grown& grown, std::span<const double> steps, std::span<const int8_t> directions,
                 double max_step);

}  // namespace boostbin
