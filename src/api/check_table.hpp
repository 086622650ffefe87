#pragma once

#include <cstdint>
#include <string>

namespace boostbin {

/// CSV that calls for every kind of storage: wide and narrow numbers, missing values, categories,
/// and rare columns. The columns `flag`, `kind`, `amount` and `weight` can serve as targets.
std::string check_table(uint32_t rows);

}  // namespace boostbin
