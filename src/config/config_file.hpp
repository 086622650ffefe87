#pragma once

#include <string>

#include "boostbin/parameters.hpp"

namespace boostbin {

/// A whole config for `train`: the files of `given` and how to read them, and then `chosen`. With
/// no `chosen`, it is only the keys of `given`. It says nothing of the machine.
std::string config_toml(Parameters given, const Parameters* chosen);

}  // namespace boostbin
