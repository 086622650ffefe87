#pragma once

#include <memory>
#include <string>

#include "tree/device.hpp"

namespace boostbin {

/// `name` is the key `device`, and has passed `validate`.
std::unique_ptr<Device> open_device(const std::string& name);

}  // namespace boostbin
