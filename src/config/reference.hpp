#pragma once

// What the manual and `--help` say about the keys.

#include <string>

#include "config/keys.hpp"

namespace boostbin {

/// What holds when the key is left out. `key` must still have its default. Empty for "none".
std::string describe_default(const Key& key);

/// The text of docs/keys.md.
std::string reference_page();

}  // namespace boostbin
