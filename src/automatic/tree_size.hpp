#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "boostbin/parameters.hpp"

namespace boostbin {

constexpr std::array tree_sizes{2, 4, 10, 24, 64, 160, 400, 1000};

/// The place of the smallest that a large table tries, as a round of tinier trees saves nothing.
constexpr size_t least_sparing_size = 2;

/// A tree that serves all classes needs this many times the leaves, the rate and the rounds.
constexpr double shared_tree_scale = 2;

inline bool leaves_are_open(const TreeParameters& tree) {
  return !tree.max_leaves.given() && (!tree.max_depth.given() || *tree.max_depth == 0);
}

/// Where only the depth is limited, a tree is about half full.
inline double leaves_of(const TreeParameters& tree) {
  if (*tree.max_leaves > 0) return *tree.max_leaves;
  return *tree.max_depth > 0 ? std::ldexp(0.5, *tree.max_depth) : tree_sizes.back();
}

inline void choose_leaves(TreeParameters& tree, int leaves) {
  if (!leaves_are_open(tree)) return;
  tree.max_leaves.suggest(leaves);
  tree.growth.suggest(Growth::leaf);
  tree.max_depth.suggest(0);
}

/// The place in `tree_sizes` to start from: about a sixth of the root of the rows.
inline size_t likely_size(double rows) {
  const double leaves = std::sqrt(rows) / 6;
  return std::ranges::lower_bound(tree_sizes.begin() + 1, tree_sizes.end() - 1, leaves) -
         tree_sizes.begin();
}

inline void scale_leaves(TreeParameters& tree, double factor) {
  choose_leaves(tree, static_cast<int>(std::clamp<double>(*tree.max_leaves * factor,
                                                          tree_sizes.front(), tree_sizes.back())));
}

}  // namespace boostbin
