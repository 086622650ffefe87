#pragma once

// A tree over bins and the same tree over values.

#include "binning/cut_matrix.hpp"
#include "model/tree.hpp"
#include "tree/grower.hpp"

namespace boostbin {

/// The nodes that the root leads to, level by level.
Tree to_model_tree(const Grown& grown, const CutMatrix& cuts);

/// The way back, for a tree that was grown on these cuts.
GrownTree to_grown_tree(const Tree& tree, const CutMatrix& cuts);

}  // namespace boostbin
