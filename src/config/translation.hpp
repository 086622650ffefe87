#pragma once

#include "config/wording.hpp"

namespace boostbin {

/// Gives other tools' names the meaning that they have there, or throws `UsageError` with the
/// difference. Logs the keys that are ignored. docs/migrating.md lists the rules.
void translate(const Wording& wording, Parameters& parameters);

}  // namespace boostbin
