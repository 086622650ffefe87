#pragma once

// A model's lookups as features of binned rows. Fitting them is in target_encoding.hpp.

#include <span>

#include "features/problem.hpp"

namespace boostbin {

/// Adds a numeric feature to a matrix. With no `values`, every row is in its first bin.
void append_feature(BinMatrix& matrix, std::span<const float> cuts, std::span<const float> values);

/// Gives other rows the features that the problem's got, with the values that the predictor would.
void add_lookup_features(const Problem& problem, Dataset& unseen);

/// Drops the lookups that no tree reads, and renumbers the rest.
void drop_unused_lookups(Model& model);

}  // namespace boostbin
