#pragma once

#include "boostbin/parameters.hpp"

namespace boostbin {

/// Parameters that are resolved: the objective is known, and every key holds the value to train
/// with. A step that decides more, as `auto` does, returns a new plan. A key that the user gave
/// still says so, and no step changes it.
struct Plan : Parameters {};

}  // namespace boostbin
