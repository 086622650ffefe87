#pragma once

// A cache holds what `auto` would derive. A run that derives less leaves the rest out.

#include <cstdint>
#include <span>
#include <vector>

#include "boostbin/parameters.hpp"
#include "data/schema.hpp"

namespace boostbin {

/// Those of the cache's columns that the table itself would give. Logs what it cannot supply.
std::vector<uint32_t> columns_to_use(const Schema& stored, const Parameters& parameters);

/// `kept` rise, and have every input of each derived column among them.
Schema with_columns(Schema schema, std::span<const uint32_t> kept);

}  // namespace boostbin
