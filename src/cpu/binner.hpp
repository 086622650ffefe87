#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "binning/binner.hpp"

namespace boostbin::cpu {

class CpuBinner final : public Binner {
 public:
  static constexpr size_t fan_out = 16;

  std::vector<std::vector<float>> choose_cuts(std::span<const ColumnSample> samples,
                                              uint32_t bins) override;
  void use_cuts(const CutMatrix& cuts) override;
  void assign_bins(const RowBlock& block, std::span<Bin> bins) override;

 private:
  const CutMatrix* cuts_ = nullptr;
  /// Each feature's cuts as a search tree.
  std::vector<std::vector<float>> trees_;
  /// Each numeric feature's first two cuts; NaN for a categorical one.
  std::vector<std::array<float, 2>> lowest_cuts_;
};

}  // namespace boostbin::cpu
