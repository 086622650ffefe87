#pragma once

// With no `fold_by`, `time` or `in_order`, `auto` looks for the one that the rows call for.
// docs/validation.md states what it takes for evidence.

#include <span>
#include <vector>

#include "binning/bin_matrix.hpp"
#include "data/fold_rule.hpp"
#include "data/schema.hpp"
#include "data/side_column.hpp"

namespace boostbin {

/// The columns whose values may name the rows' units, to be read for the sampled `rows`.
std::vector<SideColumn> unit_candidates(const Names& readable, const Schema& schema,
                                        const CutMatrix& cuts, std::span<const uint32_t> rows);

/// Collective. A rule that is not set says that the rows seem independent.
FoldRule find_rule(const Schema& schema, const Dataset& data,
                   std::span<const SideColumn> candidates);

/// One line: what was found, what follows from it, and the key that overrides it.
/// Whether an input column holds dates or words, which say something of a new unit too.
bool says_more_than_its_unit(const Schema& schema, size_t feature);

void log_finding(const FoldRule& rule);

}  // namespace boostbin
