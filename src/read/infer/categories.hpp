#pragma once

// From the texts that a column holds to its categories.

#include <cstdint>
#include <vector>

#include "boostbin/parameters.hpp"
#include "read/infer/profile.hpp"

namespace boostbin {

struct CountedCategories {
  /// In byte order.
  Names names;
  std::vector<uint32_t> rows;
  /// Two names that are nearly the same, if any are.
  Names near_twins;
};

/// Texts that no reader could tell apart, codes such as `1` and `1.0`, and in a column of flags `1`
/// and `True`, are one category, in the commonest spelling.
CountedCategories list_categories(const TextCounts& counts);

}  // namespace boostbin
