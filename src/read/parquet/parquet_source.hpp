#pragma once

#include "boostbin/parameters.hpp"
#include "read/bytes/input.hpp"
#include "read/delimited/layout.hpp"

namespace boostbin {

/// Whether `input`, which is at its start, is Parquet. Throws if `format` says otherwise.
bool is_parquet(Input& input, const DialectParameters& dialect);

/// Reads the footer. That comes last, so a pipe or compressed file is first copied from `input`.
Layout resolve_parquet_layout(InputFile file, Input& input, const DialectParameters& dialect);

}  // namespace boostbin
