#pragma once

#include <cstdint>
#include <memory>

#include "boostbin/parameters.hpp"
#include "read/batch_source.hpp"

namespace boostbin {

enum class Scans : uint8_t { one, many };

/// The reader that a file's first bytes call for. A pipe is spooled if it is to be scanned again.
std::shared_ptr<BatchSource> open_source(InputFile file, const DialectParameters& dialect,
                                         Scans scans);

}  // namespace boostbin
