#pragma once

#include <optional>

#include "base/bytes.hpp"
#include "data/schema.hpp"

namespace boostbin {

/// The schema's section, in a model and in a bin cache.
ByteWriter schema_section(const Schema& schema);
void read_schema(ByteReader& reader, Schema& schema);

/// The section on how cells are written, unless they are all plain.
std::optional<ByteWriter> notation_section(const Schema& schema);
void read_notation(ByteReader& reader, Schema& schema);

}  // namespace boostbin
