#pragma once

// What this machine can train on, and proof that all of it gives the same model.

#include <functional>
#include <string>

namespace boostbin {

/// A line for the CPU, and one for each GPU or for the reason that there is none.
std::string describe_devices();

/// Trains on a built-in table with each instruction set and each GPU, giving `report` a line for
/// each. Then throws a `ResourceError` if any failed, or differed from one thread of the CPU.
void check_devices(const std::function<void(const std::string&)>& report);

}  // namespace boostbin
