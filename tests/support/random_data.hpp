#pragma once

#include <cstdint>
#include <vector>

#include "binning/bin_matrix.hpp"

namespace boostbin::test {

struct RandomFeature {
  /// With the missing bin.
  uint32_t bins = 256;
  bool categorical = false;
  /// The share of rows in the missing bin.
  double missing = 0;
  /// Below 1, the feature is sparse and this share of rows is outside its common bin.
  double density = 1;
  Bin common = 0;
  /// Sparse features with the same number above 0 never meet in a row.
  uint32_t exclusive_set = 0;
};

/// A binned table whose labels are 0 or 1 and depend on every feature. A numeric feature's value is
/// its bin's number.
Dataset random_dataset(uint32_t rows, const std::vector<RandomFeature>& features, uint64_t seed);

/// Every kind of storage at once: 4, 8 and 16 bits, categories, gaps, sparse and exclusive.
std::vector<RandomFeature> assorted_features();

}  // namespace boostbin::test
