#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "binning/cut_matrix.hpp"
#include "data/row_block.hpp"

namespace boostbin {

/// A weighted sample of one column, in no order, with no NaN and no -0.
struct ColumnSample {
  RowVector<float> values;
  /// Those of the last values, and at least 1 each. Empty when all values weigh the same.
  RowVector<uint32_t> weights;
  /// That of each value before them.
  uint32_t usual_weight = 1;

  [[nodiscard]] uint32_t weight(size_t index) const {
    const size_t usual = values.size() - weights.size();
    return index < usual ? usual_weight : weights[index - usual];
  }
};

/// The data-parallel stages of binning, which each device supplies.
class Binner {
 public:
  Binner() = default;
  Binner(const Binner&) = delete;
  Binner& operator=(const Binner&) = delete;
  virtual ~Binner() = default;

  /// Sorts each sample, adds up the weights of equal values, and applies `place_cuts`.
  virtual std::vector<std::vector<float>> choose_cuts(std::span<const ColumnSample> samples,
                                                      uint32_t bins) = 0;

  /// Sets the cuts for `assign_bins`. They must outlive its calls.
  virtual void use_cuts(const CutMatrix& cuts) = 0;
  /// Writes the bin of each of `block.values`. Called from several threads at once.
  virtual void assign_bins(const RowBlock& block, std::span<Bin> bins) = 0;
};

}  // namespace boostbin
