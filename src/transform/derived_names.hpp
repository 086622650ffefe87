#pragma once

#include <string>

#include "data/schema.hpp"

namespace boostbin {

/// As in `hour(sold)` and `word(review, great)`. `schema` has the input columns.
std::string derived_name(const Schema& schema, const Derivation& derivation);

/// The derived columns in a line: each by name, but for the words, which are counted.
std::string derived_summary(const Schema& schema);

}  // namespace boostbin
