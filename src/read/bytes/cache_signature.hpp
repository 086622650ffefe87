#pragma once

// How the file that `boostbin bin` writes is told from a table.

#include <string>
#include <string_view>

#include "boostbin/error.hpp"

namespace boostbin {

constexpr std::string_view cache_magic = "BBINDATA";

/// A cache reaches the reader of tables only where it cannot serve.
inline void refuse_cache_as_table(std::string_view head, const std::string& name) {
  if (!head.starts_with(cache_magic)) return;
  throw DataError(name +
                      ": this is a bin cache, which only train, cv and tune take, as data, and "
                      "never compressed or through a pipe",
                  "give the table that it was made from, or name the plain cache with --data");
}

}  // namespace boostbin
