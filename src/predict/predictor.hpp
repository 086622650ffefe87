#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "data/row_block.hpp"
#include "model/model.hpp"

namespace boostbin {

/// Where a block's margins lie, perhaps within those of a larger table.
struct MarginView {
  double* first = nullptr;
  /// From one output to the next.
  size_t stride = 0;
};

/// A model's first rounds, compiled for scoring. Any number of threads may share one.
class Predictor {
 public:
  /// `rounds` is at most the model's. The predictor keeps no reference to `model`.
  Predictor(const Model& model, size_t rounds);
  explicit Predictor(const Model& model) : Predictor(model, model.rounds()) {}
  ~Predictor();

  [[nodiscard]] size_t outputs() const;
  [[nodiscard]] size_t trees() const;

  /// Writes `margins[output * block.rows + row]`, with the block's offsets if it has any.
  void margins(const RowBlock& block, std::span<double> margins) const;
  /// `margins` in steps: first the intercepts and offsets, and then the rounds from `first` up to
  /// `end`. Steps in order give the same bits.
  void start_margins(const RowBlock& block, MarginView margins) const;
  void add_rounds(const RowBlock& block, size_t first, size_t end, MarginView margins) const;
  /// Writes `leaves[tree * block.rows + row]`: the number of the node where the row ends.
  void leaves(const RowBlock& block, std::span<uint32_t> leaves) const;

 private:
  struct Compiled;
  std::unique_ptr<const Compiled> compiled_;
};

}  // namespace boostbin
