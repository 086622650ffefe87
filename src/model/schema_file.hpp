#pragma once

#include "base/bytes.hpp"
#include "data/schema.hpp"

namespace boostbin {

/// The schema's section, in a model and in a bin cache.
ByteWriter schema_section(const Schema& schema);
void read_schema(ByteReader& reader, Schema& schema);

}  // namespace boostbin
