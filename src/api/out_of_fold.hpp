#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "boostbin/score.hpp"
#include "selection/study.hpp"

namespace boostbin {

/// Each row's prediction by the model that did not see it.
class OutOfFold {
 public:
  explicit OutOfFold(const Study& study) : study_(study) {}

  /// `margins` are those of the fold's own rows, output by output.
  void add(uint32_t fold, std::span<const double> margins);
  /// Writes CSV in the order of the rows: the kept columns, the fold, and what `predict` would.
  void write(const PredictionOutput& output);

 private:
  const Study& study_;
  size_t outputs_ = 0;
  /// Row by row.
  std::vector<double> margins_;
};

}  // namespace boostbin
