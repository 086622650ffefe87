#pragma once

// What is refused, so that a small file cannot ask for a great deal of memory.

#include <fmt/core.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "boostbin/error.hpp"

namespace boostbin {

constexpr size_t max_imported_bytes = size_t{2} << 30;
constexpr int64_t max_exchanged_columns = int64_t{1} << 21;
/// Over all columns.
constexpr size_t max_imported_categories = size_t{1} << 22;
/// A split on a categorical column takes a bit for each of its categories.
constexpr uint64_t max_imported_set_bits = uint64_t{1} << 32;
constexpr int64_t max_imported_index = 0x7fff'ffff;

/// `number`, which a file gave for `key`, if it is a whole number in range.
inline int64_t checked_whole(std::string_view key, double number, int64_t least, int64_t most) {
  if (number != std::floor(number) || number < least || number > most) {
    throw DataError(
        fmt::format("{} holds {}, not a whole number from {} to {}", key, number, least, most));
  }
  return static_cast<int64_t>(number);
}

}  // namespace boostbin
