#pragma once

// Takes binned rows down a small tree by the sweep of predict/sweep.hpp: every split is put to all
// the rows at once. That needs no order of rows, so it suits those that a sample left out.
//
// A split on a sparse feature counts the common bin's side as its left, and so visits only the
// stored rows of the other.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "binning/bin_matrix.hpp"
#include "cpu/router.hpp"
#include "predict/sweep_kernel.hpp"
#include "tree/backend.hpp"

namespace boostbin::cpu {

class BinSweep {
 public:
  /// The splits that one part of a 16-bit number serves. Its highest byte is the missing bin.
  static constexpr uint32_t positions_per_part = 254;

  /// As many of a dense feature's bins as a byte tells apart.
  struct Part {
    uint32_t feature = 0;
    uint32_t number = 0;
    uint32_t column = 0;
  };

  /// `router` says only how full the sparse features are likely to be.
  BinSweep(const GrownTree& tree, const Router& router);

  /// Rough cycles for one row; infinite if the tree has too many leaves.
  [[nodiscard]] double cost() const { return cost_; }
  /// The node at each place.
  [[nodiscard]] std::span<const uint32_t> leaves() const { return leaves_; }

  /// Writes the place of each row of `block`, and may spoil `sweep_rows` more.
  void run(const Router& router, Range block, uint8_t* places) const;

 private:
  /// Moves the rows of one stored bin.
  struct SparseStep {
    uint32_t entry = 0;
    uint8_t from = 0;
    uint8_t to = 0;
  };
  /// The dense steps come first. A dense split below a sparse one waits for the next stage.
  struct Stage {
    std::vector<Part> parts;
    std::vector<SweepStep> steps;
    std::vector<SparseStep> sparse_steps;
  };

  void add_dense_steps(Stage& stage, const Split& split, const FeatureBins& bins, SweepStep step);
  uint32_t column_for(Stage& stage, Part wanted, const FeatureBins& bins);

  std::vector<Stage> stages_;
  std::vector<CategoryTable> tables_;
  std::vector<uint32_t> leaves_;
  uint32_t columns_ = 0;
  double cost_ = 0;
};

}  // namespace boostbin::cpu
