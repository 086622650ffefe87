#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "cpu/node_searcher.hpp"
#include "cpu/router.hpp"
#include "cpu/row_order.hpp"
#include "cpu/scores.hpp"
#include "runtime/buffer.hpp"
#include "tree/backend.hpp"

namespace boostbin::cpu {

class CpuBackend final : public Backend {
 public:
  CpuBackend(const BackendInput& input, size_t histogram_bytes);

  void set_scores(RowSet rows, RowVector<double> scores) override;
  std::span<const double> scores(RowSet rows) override;
  void compute_gradients(std::span<const PointwiseLoss> losses) override;
  void set_gradients(std::span<const Gradient> gradients) override;
  GradientSummary summarise(size_t output, std::span<const uint32_t> probe_rows) override;
  RootResult start_tree(const TreePlan& plan, const NodeSearch& root) override;
  std::vector<Split> expand(std::span<const Expansion> batch) override;
  std::vector<uint32_t> leaves(const GrownTree& tree) override;
  void finish_tree(const GrownTree& tree) override;
  [[nodiscard]] size_t preferred_batch() const override;

 private:
  [[nodiscard]] size_t rows() const { return input_.training->bins.rows; }
  [[nodiscard]] Cluster& cluster() const { return input_.training->targets.cluster(); }
  void expect_columns(size_t splits) const;
  void note_largest(size_t block);
  void find_leaves(const LeafFinder& finder, const Block& block, uint32_t* leaves);

  BackendInput input_;
  Router router_;
  RowOrder order_;
  NodeSearcher searcher_;
  RowVector<double> scores_;
  Buffer<Gradient> gradients_;
  /// For each output, each block's largest gradient.
  std::vector<Gradient> largest_;

  std::optional<Router> validation_router_;
  std::vector<Block> validation_blocks_;
  RowVector<double> validation_scores_;

  const TreePlan* plan_ = nullptr;
  /// The nodes whose rows `order_` has divided.
  std::vector<bool> divided_;
};

}  // namespace boostbin::cpu
