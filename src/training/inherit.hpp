#pragma once

#include "boostbin/parameters.hpp"
#include "model/model.hpp"

namespace boostbin {

/// Makes a continued model and the new run's keys agree, so that no key is silently passed over.
/// Keys that were left out come from the model, and the model takes the columns that only describe
/// training rows. Throws `UsageError` if a key asks for another loss or schema.
Parameters with_inherited_settings(Parameters parameters, Model& initial);

}  // namespace boostbin
