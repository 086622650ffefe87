#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "base/bytes.hpp"
#include "data/schema.hpp"
#include "storage/container.hpp"

namespace boostbin {

/// The schema's section, in a model and in a bin cache.
ByteWriter schema_section(const Schema& schema);
/// Those for what the first cannot say. A schema of plain columns needs none.
std::vector<std::pair<std::string_view, ByteWriter>> further_schema_sections(const Schema& schema);

Schema read_schema(ContainerReader& container);

}  // namespace boostbin
