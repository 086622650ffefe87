#pragma once

#include "cpu/split_search.hpp"

namespace boostbin::cpu {

/// Replaces `best` if a split of this categorical feature beats it.
void search_categories(const SearchJob& job, const TileFeature& feature, Split& best);

}  // namespace boostbin::cpu
