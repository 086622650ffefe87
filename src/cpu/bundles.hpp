#pragma once

// Exclusive feature bundling (EFB; Ke et al. 2017), without conflicts and so without loss. Each
// stored cell costs a histogram one addition, so rare features that never meet in a row are listed
// in one digit, and digits with few values are joined into one code, as in a mixed-radix number.

#include <cstdint>
#include <vector>

#include "binning/bin_matrix.hpp"
#include "cpu/sparse_columns.hpp"

namespace boostbin::cpu {

/// Either one dense feature, whose bin is the digit's value, or exclusive sparse features.
struct Digit {
  std::vector<uint32_t> features;
  /// For sparse features: the entry that each value from 1 up stands for. 0 means none.
  std::vector<uint32_t> entries;
  uint32_t radix = 1;
};

/// What one cell of a row holds. The first digit is the lowest.
struct Bundle {
  std::vector<Digit> digits;
  uint32_t codes = 1;
};

struct Bundling {
  /// Those of over 256 codes come first.
  std::vector<Bundle> bundles;
  /// The sparse features that are in no bundle, rising.
  std::vector<uint32_t> unbundled;
};

/// Collective, and the same on every rank.
Bundling bundle_features(const Dataset& data, const SparseColumns& sparse);

}  // namespace boostbin::cpu
