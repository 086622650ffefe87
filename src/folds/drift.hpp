#pragma once

// What the order of a table's rows says. Where neighbours resemble each other, random folds put a
// held-out row between two training rows, which no later row will be. Both are collective.

#include <cstdint>
#include <vector>

#include "binning/bin_matrix.hpp"

namespace boostbin {

struct LabelOrder {
  /// How much more often a label is nearer to the next row's than to a distant row's, from 0 to 1:
  /// a sign test of serial dependence. It is 0 unless that is far beyond chance.
  double drift = 0;
  /// The same against a row a third of the table away, which shows a steady change too slow to see
  /// nearby.
  double trend = 0;
  bool is_sorted = false;
};

LabelOrder order_of_labels(const Targets& targets, size_t classes);

struct FeatureOrder {
  /// Whether nearly all its changes go one way, as in a sorted file or in several, end to end.
  bool is_monotone = false;
  /// Whether the rows of each value lie together, in any order.
  bool is_stacked = false;
};

/// One for each feature. A sparse or nearly constant one is neither.
std::vector<FeatureOrder> order_of_features(const Dataset& data);

}  // namespace boostbin
