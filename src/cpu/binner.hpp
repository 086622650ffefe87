#pragma once

#include <span>
#include <vector>

#include "binning/binner.hpp"

namespace boostbin::cpu {

class CpuBinner final : public Binner {
 public:
  std::vector<std::vector<float>> choose_cuts(std::span<const ColumnSample> samples,
                                              uint32_t bins) override;
  void use_cuts(const CutMatrix& cuts) override { cuts_ = &cuts; }
  void assign_bins(const RowBlock& block, std::span<Bin> bins) override;

 private:
  const CutMatrix* cuts_ = nullptr;
};

}  // namespace boostbin::cpu
