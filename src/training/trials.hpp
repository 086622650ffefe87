#pragma once

// Trying settings out on rows that the trees have not seen.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "boostbin/parameters.hpp"
#include "training/load.hpp"
#include "tree/device.hpp"

namespace boostbin {

struct TrialResult {
  /// The best value of the first metric, averaged over the folds and signed so that lower is
  /// better. Infinite if the metric has no value on these rows.
  double loss = 0;
  size_t rounds = 0;
};

struct TrialSize {
  /// The most training rows in a fold. A larger table is sampled.
  uint32_t rows = 0;
  /// The most folds to use, of five.
  uint32_t folds = 1;
};

class Trials {
 public:
  static constexpr uint32_t fold_count = 5;

  /// Whether the problem has enough rows to judge anything by.
  static bool are_possible(const Problem& problem);

  /// Judges by the validation rows if there are any, and else by folds of the training rows. The
  /// folds are copies, with their own class weights and target statistics.
  Trials(const Parameters& parameters, const Problem& problem, TrialSize size, Device& device);

  /// Boosts every fold in step, for at most `rounds` rounds, until the loss has stopped falling.
  [[nodiscard]] TrialResult run(const Parameters& parameters) const;

  /// The training rows of the first fold.
  [[nodiscard]] const BinMatrix& bins() const { return folds_.front().training.data.bins; }
  [[nodiscard]] size_t folds() const { return folds_.size(); }

 private:
  Device& device_;
  std::vector<Problem> folds_;
};

}  // namespace boostbin
