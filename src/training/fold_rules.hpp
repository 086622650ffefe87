#pragma once

// From the keys `fold_by`, `time` and `in_order`, or what `auto` finds in their place, to each
// row's unit or time. All that takes rows is collective.

#include "boostbin/parameters.hpp"
#include "cache/file.hpp"
#include "data/fold_rule.hpp"
#include "features/problem.hpp"
#include "read/table.hpp"

namespace boostbin {

FoldRule given_rule(const ValidationParameters& keys);

/// Fills in the units or the times, if the rule names a column.
void read_rule_column(Table& table, const Survey& survey, FoldRule& rule, Targets& targets);

/// The rule to train on a cache by, whose units or times are dropped if it needs none.
/// Throws `UsageError` if the `given` one needs a column that the cache does not hold.
FoldRule rule_for_cache(const FoldRule& given, bool may_search, const CacheFile& cache,
                        Problem& problem);

/// Completes the units or times, puts the rule in the keys, and takes a column that only names the
/// units out of the features, as new units will all be unseen in it.
void follow_rule(FoldRule& rule, Parameters& parameters, Problem& problem);

}  // namespace boostbin
