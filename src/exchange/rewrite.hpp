#pragma once

// Changes to a model that keep its predictions, and bring it closer to what a format can hold.

#include <cstddef>
#include <vector>

#include "model/model.hpp"

namespace boostbin {

/// Calls `visit(tree, index)`.
void for_each_split(auto& model, auto&& visit) {
  for (auto& tree : model.trees) {
    for (size_t index = 0; index < tree.size(); ++index) {
      if (!tree[index].is_leaf()) visit(tree, index);
    }
  }
}

/// Training on LibSVM keeps only the indices that it saw. This adds the rest, so that a column's
/// place is its index.
void place_libsvm_columns(Model& model);

/// Adds each intercept to the leaves of its output's first tree, which is made if need be.
void fold_intercepts(Model& model);

/// Turns splits on a lookup of one column into sets of its categories. Lookups of pairs remain.
void replace_single_lookups(Model& model);

/// Makes every set of categories the side that missing values do not take, and puts that side on
/// the left. Any code that is not listed then goes with them. A split whose set would be empty
/// becomes one that sends every number left.
void list_categories_against_missing(Model& model);

/// After `list_categories_against_missing`, whether a split tests a set and not a threshold.
inline bool lists_categories(const Node& node) { return !node.categories.words().empty(); }

/// Exchanges a split's children, and lets missing values follow theirs. The test is left to the
/// caller.
void swap_children(Tree& tree, size_t index);

/// For each node, the mean of the leaves below it, weighted by cover.
std::vector<double> mean_values(const Tree& tree);

}  // namespace boostbin
