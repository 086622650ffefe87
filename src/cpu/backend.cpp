// The CPU back end, and the device that makes it.

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "boostbin/error.hpp"
#include "cpu/binner.hpp"
#include "cpu/device.hpp"
#include "cpu/gradients.hpp"
#include "cpu/node_searcher.hpp"
#include "cpu/router.hpp"
#include "cpu/row_order.hpp"
#include "runtime/buffer.hpp"
#include "runtime/pager.hpp"
#include "runtime/parallel.hpp"
#include "runtime/stage_timer.hpp"

namespace boostbin::cpu {
namespace {

/// A tree with no limit on its size can outgrow a memory limit within one round.
void require_memory_for_nodes(size_t nodes, size_t blocks) {
  Pager* const pager = Pager::active();
  if (pager == nullptr) return;
  // The next level has as many nodes again, each in the grower's lists and in every block's.
  constexpr size_t listed_bytes = 512;
  const size_t next_level = nodes * (listed_bytes + (blocks * sizeof(Range)));
  if (pager->spare_bytes() > Pager::least_window + next_level) return;
  throw ResourceError(fmt::format("memory_limit is too small for a tree of over {} nodes", nodes),
                      "raise --memory-limit, or lower --max-depth or --max-leaves");
}

class CpuBackend final : public Backend {
 public:
  CpuBackend(const BackendInput& input, size_t histogram_bytes)
      : input_(input),
        router_(input.training->bins, cluster()),
        order_{.blocks = make_blocks(rows()),
               .rows = Buffer<BlockRow>(rows(), Paging::last_resort),
               .pairs = Buffer<uint32_t>(rows(), Paging::last_resort)},
        searcher_(make_tiles(*input.training, router_.sparse_columns()), order_, cluster(),
                  histogram_bytes),
        gradients_(input.outputs * rows()),
        largest_(input.outputs * order_.blocks.size()) {
    if (input.validation == nullptr) return;
    validation_router_.emplace(input.validation->bins, lone_process());
    validation_blocks_ = make_blocks(input.validation->bins.rows);
  }

  void set_scores(RowSet rows, RowVector<double> scores) override {
    (rows == RowSet::training ? scores_ : validation_scores_) = std::move(scores);
  }

  std::span<const double> scores(RowSet rows) override {
    return rows == RowSet::training ? scores_ : validation_scores_;
  }

  void compute_gradients(std::span<const PointwiseLoss> losses) override {
    expect_arrays(arrays_of_margins(input_.outputs));
    const GradientJob job{losses, &input_.training->targets, scores_.data(), gradients_.data()};
    for_each_block(order_.blocks.size(), [&](size_t block) {
      cpu::compute_gradients(job, order_.blocks[block].rows);
      note_largest(block);
    });
  }

  void set_gradients(std::span<const Gradient> gradients) override {
    std::ranges::copy(gradients, gradients_.begin());
    for_each_block(order_.blocks.size(), [&](size_t block) { note_largest(block); });
  }

  GradientSummary summarise(size_t output, std::span<const uint32_t> probe_rows) override {
    const size_t blocks = order_.blocks.size();
    GradientSummary summary{largest_sizes(std::span(largest_).subspan(output * blocks, blocks)),
                            std::vector<Gradient>(probe_rows.size())};
    std::ranges::transform(probe_rows, summary.probe.begin(),
                           [&](uint32_t row) { return gradients_[(output * rows()) + row]; });
    return summary;
  }

  RootResult start_tree(const TreePlan& plan, const NodeSearch& root) override {
    plan_ = &plan;
    divided_.clear();
    if (plan.quantiser.wide && order_.wide_gradients.empty()) {
      order_.wide_gradients = Buffer<int64_t>(rows());
      order_.wide_hessians = Buffer<int64_t>(rows());
    }
    StageTimer timer("quantise");
    std::vector<Sums> block_sums(order_.blocks.size());
    for_each_block(order_.blocks.size(), [&](size_t block) {
      block_sums[block] = quantise_block(plan.quantiser, &gradients_[plan.output * rows()],
                                         order_.blocks[block], order_);
    });
    Sums sums = std::accumulate(block_sums.begin(), block_sums.end(), Sums());
    if (plan.rules.min_rows == 0) sums.rows = 0;
    timer.next("histograms and splits");
    return searcher_.search_root(plan, sums, root);
  }

  std::vector<Split> expand(std::span<const Expansion> batch) override {
    StageTimer timer("partition");
    const size_t node_count = std::ranges::max(batch, {}, &Expansion::left).left + 2;
    require_memory_for_nodes(node_count, order_.blocks.size());
    divided_.resize(node_count);
    std::vector<Route> routes;
    for (const Expansion& expansion : batch) {
      routes.push_back(router_.prepare(expansion.split));
      divided_[expansion.parent] = true;
    }
    expect_columns(batch.size());
    for_each_block(order_.blocks.size(), [&](size_t index) {
      Block& block = order_.blocks[index];
      block.nodes.resize(node_count);
      for (size_t next = 0; next < batch.size(); ++next) {
        const Range places = block.nodes[batch[next].parent];

        const std::span own(&order_.rows[places.begin], places.size());
        uint32_t middle = places.begin;
        if (!own.empty()) middle += partition_rows(router_.test(routes[next], block.rows), own);
        block.nodes[batch[next].left] = {places.begin, middle};
        block.nodes[batch[next].left + 1] = {middle, places.end};
      }
    });
    timer.next("histograms and splits");
    return searcher_.search_children(batch);
  }

  std::vector<uint32_t> leaves(const GrownTree& tree) override {
    const LeafFinder finder(tree, router_, divided_);
    std::vector<uint32_t> leaves(rows());
    for_each_block(order_.blocks.size(), [&](size_t index) {
      const Block& block = order_.blocks[index];
      find_leaves(finder, block, &leaves[block.rows.begin]);
    });
    return leaves;
  }

  void finish_tree(const GrownTree& tree) override {
    const LeafFinder finder(tree, router_, divided_);
    expect_columns(tree.size() / 2);
    const auto add_leaves = [&](std::span<const Block> blocks, RowVector<double>& scores,
                                auto find) {
      double* const own = scores.data() + (plan_->output * (scores.size() / input_.outputs));
      for_each_block(blocks.size(), [&](size_t index) {
        thread_local std::vector<uint32_t> leaves;
        leaves.resize(blocks[index].rows.size());
        find(blocks[index], leaves.data());
        finder.add_values(leaves, own + blocks[index].rows.begin);
      });
    };
    add_leaves(order_.blocks, scores_,
               [&](const Block& block, uint32_t* leaves) { find_leaves(finder, block, leaves); });
    if (!validation_router_) return;
    add_leaves(validation_blocks_, validation_scores_, [&](const Block& block, uint32_t* leaves) {
      finder.from_root(*validation_router_, block.rows, leaves);
    });
  }

  [[nodiscard]] size_t preferred_batch() const override {
    // A batch that costs a message or a pass over the pages had better be large. Ranks must agree.
    return cluster().is_alone() && Pager::active() == nullptr ? worker_count() : 16;
  }

 private:
  [[nodiscard]] size_t rows() const { return input_.training->bins.rows; }
  [[nodiscard]] Cluster& cluster() const { return input_.training->targets.cluster(); }

  void note_largest(size_t block) {
    const Range range = order_.blocks[block].rows;
    for (size_t output = 0; output < input_.outputs; ++output) {
      largest_[(output * order_.blocks.size()) + block] =
          largest_sizes({&gradients_[(output * rows()) + range.begin], range.size()});
    }
  }

  void find_leaves(const LeafFinder& finder, const Block& block, uint32_t* leaves) {
    if (block.nodes.front().size() == block.rows.size()) {
      finder.from_order(router_, block, order_, leaves);
    } else {
      finder.from_root(router_, block.rows, leaves);
    }
  }

  void expect_columns(size_t splits) const {
    expect_arrays(worker_count() * (2 + std::min(splits, input_.training->bins.columns.size())));
  }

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

class CpuDevice final : public Device {
 public:
  explicit CpuDevice(size_t histogram_bytes) : histogram_bytes_(histogram_bytes) {}

  std::unique_ptr<Binner> make_binner() override { return std::make_unique<CpuBinner>(); }
  std::unique_ptr<Backend> make_backend(const BackendInput& input) override {
    return std::make_unique<CpuBackend>(input, histogram_bytes_);
  }
  [[nodiscard]] bool allows_parallel_backends() const override {
    // Each would count on the same spare memory.
    return Pager::active() == nullptr;
  }

  [[nodiscard]] BackendMemory memory_for(const CutMatrix& cuts, uint32_t rows,
                                         size_t nodes) const override {
    const size_t bins = cuts.total_bins();
    // Each thread fills one tile's histogram at a time, and the sparse features are all one tile.
    const bool has_sparse = std::ranges::any_of(cuts.features(), &FeatureBins::sparse);
    const size_t tile_bins = has_sparse ? bins : std::min<size_t>(bins, 1 << 16);
    const size_t each_thread = (nodes > 0 ? 64 * tile_bins : 0) + (size_t{1} << 19);
    const size_t layout = (32 * bins) + (512 * cuts.features().size());
    // Each block notes where each node lies in it, in a list that grows by doubling.
    const size_t places = (rows / most_block_rows) * 2 * nodes * sizeof(Range);
    return {.fixed_bytes = (worker_count() * each_thread) + layout + places,
            .hot_row_bytes = sizeof(BlockRow) + gradient_slot_bytes};
  }

 private:
  size_t histogram_bytes_;
};

}  // namespace
}  // namespace boostbin::cpu

std::unique_ptr<boostbin::Device> boostbin::open_cpu_device(size_t histogram_bytes) {
  return std::make_unique<cpu::CpuDevice>(histogram_bytes);
}
