#include "cpu/backend.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "boostbin/error.hpp"
#include "cpu/class_rows.hpp"
#include "cpu/gradients.hpp"
#include "cpu/leaf_finder.hpp"
#include "cpu/leaf_values.hpp"
#include "cpu/node_searcher.hpp"
#include "cpu/router.hpp"
#include "cpu/row_order.hpp"
#include "cpu/waiting_trees.hpp"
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

/// What a back end shares with its companions.
struct BoostedRows {
  explicit BoostedRows(const BackendInput& given)
      : input(given),
        router(input.training->bins, input.training->targets.cluster()),
        blocks(make_blocks(input.training->bins.rows)),
        gradients(input.outputs * input.training->bins.rows),
        largest(input.outputs * blocks.size()) {
    if (input.validation == nullptr) return;
    validation_router.emplace(input.validation->bins, lone_process());
    validation_blocks = make_blocks(input.validation->bins.rows);
  }

  BackendInput input;
  Router router;
  std::vector<Block> blocks;
  RowVector<double> scores;
  Buffer<Gradient> gradients;
  /// For each output, each block's largest gradient.
  std::vector<Gradient> largest;

  std::optional<Router> validation_router;
  std::vector<Block> validation_blocks;
  RowVector<double> validation_scores;
};

class CpuBackend final : public Backend {
 public:
  CpuBackend(std::shared_ptr<BoostedRows> shared, size_t histogram_bytes)
      : shared_(std::move(shared)),
        input_(shared_->input),
        histogram_bytes_(histogram_bytes),
        order_{.blocks = shared_->blocks,
               .rows = Buffer<BlockRow>(rows(), Paging::last_resort),
               .pairs = Buffer<uint32_t>(rows(), Paging::last_resort)},
        searcher_(make_tiles(*input_.training, shared_->router.sparse_columns()), order_, cluster(),
                  histogram_bytes) {}

  void set_scores(RowSet rows, RowVector<double> scores) override {
    if (rows == RowSet::training) class_rows_.reset();
    (rows == RowSet::training ? shared_->scores : shared_->validation_scores) = std::move(scores);
  }

  std::span<const double> scores(RowSet rows) override {
    if (rows == RowSet::training) restore_scores();
    if (waiting_ && rows == RowSet::training) {
      const std::vector<Block> all = waiting_->blocks_of({});
      for_each_block(all.size(),
                     [&](size_t block) { waiting_->catch_up(all[block].rows, shared_->scores); });
    }
    return rows == RowSet::training ? shared_->scores : shared_->validation_scores;
  }

  void start_turn(const Turn& turn) override {
    if (!waiting_) waiting_.emplace(shared_->router, turn);
    order_.blocks = waiting_->blocks_of(turn);
    shared_->largest.resize(input_.outputs * order_.blocks.size());
  }

  void compute_gradients(std::span<const PointwiseLoss> losses) override {
    restore_scores();
    const size_t columns = waiting_ ? input_.training->bins.columns.size() : 0;
    expect_arrays(arrays_of_margins(input_.outputs) + (worker_count() * columns));
    const GradientJob job{losses, &input_.training->targets, shared_->scores.data(),
                          shared_->gradients.data()};
    for_each_block(order_.blocks.size(), [&](size_t block) {
      if (waiting_) waiting_->catch_up(order_.blocks[block].rows, shared_->scores);
      cpu::compute_gradients(job, order_.blocks[block]);
      note_largest(block, input_.outputs);
    });
  }

  void set_gradients(std::span<const Gradient> gradients) override {
    std::ranges::copy(gradients, shared_->gradients.begin());
    for_each_block(order_.blocks.size(),
                   [&](size_t block) { note_largest(block, input_.outputs); });
  }

  GradientSummary summarise(size_t output, std::span<const uint32_t> probe_rows) override {
    const size_t blocks = order_.blocks.size();
    GradientSummary summary{
        largest_sizes(std::span(shared_->largest).subspan(output * blocks, blocks)),
        std::vector<Gradient>(probe_rows.size())};
    // Each thread reads the gradients that it has just written.
    for_each_block(blocks, [&](size_t block) {
      const Range range = order_.blocks[block].rows;
      const std::span<const Gradient> gradients = gradients_of(output, order_.blocks[block]);
      size_t place = std::ranges::lower_bound(probe_rows, range.begin) - probe_rows.begin();
      for (; place < probe_rows.size() && probe_rows[place] < range.end; ++place) {
        summary.probe[place] = gradients[probe_rows[place] - range.begin];
      }
    });
    return summary;
  }

  RootResult start_tree(const TreePlan& plan, const NodeSearch& root) override {
    plan_ = &plan;
    divided_.clear();
    has_leaves_ = false;
    if (plan.quantiser.wide && order_.wide_gradients.empty()) {
      order_.wide_gradients = Buffer<int64_t>(rows());
      order_.wide_hessians = Buffer<int64_t>(rows());
    }
    StageTimer timer("quantise");
    std::vector<RootSums> block_sums(order_.blocks.size());
    for_each_block(order_.blocks.size(), [&](size_t block) {
      block_sums[block] = quantise_block(plan.quantiser, &shared_->gradients[plan.output * rows()],
                                         order_.blocks[block], order_);
    });
    RootSums all = std::accumulate(block_sums.begin(), block_sums.end(), RootSums());
    // Ranks must agree, and know only the number of each other's rows.
    const bool fits_one_plane = cluster().is_alone()
                                    ? all.fits_one_plane()
                                    : input_.training->targets.all_rows() <= narrow_capacity;
    if (plan.rules.min_rows == 0) all.sums.rows = 0;
    timer.next("histograms and splits");
    return searcher_.search_root(plan, all.sums, fits_one_plane && !plan.quantiser.wide, root);
  }

  std::vector<Split> expand(std::span<const Expansion> batch) override {
    StageTimer timer("partition");
    const size_t node_count = std::ranges::max(batch, {}, &Expansion::left).left + 2;
    require_memory_for_nodes(node_count, order_.blocks.size());
    divided_.resize(node_count);
    std::vector<Route> routes;
    for (const Expansion& expansion : batch) {
      routes.push_back(shared_->router.prepare(expansion.split));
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
        if (!own.empty()) middle += shared_->router.partition(routes[next], block.rows, own);
        block.nodes[batch[next].left] = {places.begin, middle};
        block.nodes[batch[next].left + 1] = {middle, places.end};
      }
    });
    timer.next("histograms and splits");
    return searcher_.search_children(batch);
  }

  std::vector<uint32_t> leaves(const GrownTree& tree) override {
    const LeafFinder finder(tree, shared_->router, divided_);
    std::vector<uint32_t> leaves(rows());
    for_each_descent(RowSet::training, [&](const Descent& descent) {
      finder.find(descent, &leaves[descent.rows.begin]);
    });
    return leaves;
  }

  std::vector<LeafSums> sum_leaves(const GrownTree& tree, SumScales scales) override {
    const LeafFinder finder(tree, shared_->router, divided_);
    expect_columns(tree.size() / 2);
    std::vector<std::vector<LeafSums>> parts(worker_count(), std::vector<LeafSums>(tree.size()));
    for_each_block(order_.blocks.size(), [&](size_t index) {
      const Block& block = order_.blocks[index];
      finder.add_sums(descent_of(block), gradients_of(plan_->output, block).data(), scales,
                      parts[worker_index()]);
    });
    std::vector<LeafSums> sums(tree.size());
    for (const std::vector<LeafSums>& part : parts) {
      for (size_t node = 0; node < sums.size(); ++node) sums[node] += part[node];
    }
    return sums;
  }

  void finish_tree(const GrownTree& tree) override {
    restore_scores();
    const LeafFinder finder(tree, shared_->router, divided_);
    expect_columns(tree.size() / 2);
    for (const RowSet set : {RowSet::training, RowSet::validation}) {
      if (waiting_ && set == RowSet::training) {
        waiting_->add(tree, plan_->output);
        continue;
      }
      double* const own = scores_of(set, plan_->output);
      for_each_descent(set, [&](const Descent& descent) {
        LeafFinder::add_values(std::array{&finder}, descent, own + descent.rows.begin);
      });
    }
  }

  void compute_halves_gradients(std::span<const uint8_t> halves) override {
    if (!class_rows_) {
      class_rows_.emplace(input_.training->targets, input_.outputs,
                          std::exchange(shared_->scores, RowVector<double>()));
    }
    expect_arrays(arrays_of_margins(2));
    for_each_block(order_.blocks.size(), [&](size_t block) {
      class_rows_->compute_halves_gradients(halves, order_.blocks[block].rows,
                                            shared_->gradients.data());
      note_largest(block, 1);
    });
    class_rows_->owed_values.clear();
  }

  std::vector<LeafSums> sum_classes(const GrownTree& tree, const ClassSumJob& job) override {
    const LeafFinder finder(tree, shared_->router, divided_);
    const size_t classes = input_.outputs;
    expect_columns(tree.size() / 2, 4);
    std::vector<std::vector<int64_t>> parts(worker_count());
    for_each_descent(RowSet::training, [&](const Descent& descent) {
      std::vector<int64_t>& own = parts[worker_index()];
      own.resize(2 * classes * job.leaves);
      number_leaves(finder, tree, descent, &class_rows_->leaves[descent.rows.begin]);
      class_rows_->add_sums(job, descent.rows, own);
    });
    has_leaves_ = true;
    std::erase_if(parts, [](const auto& part) { return part.empty(); });
    std::vector<LeafSums> sums(classes * job.leaves);
    parallel_ranges(classes, 16, [&](size_t begin, size_t end) {
      for (size_t leaf = 0; leaf < job.leaves; ++leaf) {
        for (const std::vector<int64_t>& part : parts) {
          const int64_t* const own = &part[2 * leaf * classes];
          for (size_t output = begin; output < end; ++output) {
            sums[(output * job.leaves) + leaf] += {own[output], own[classes + output]};
          }
        }
      }
    });
    return sums;
  }

  void finish_shared_tree(const GrownTree& tree, std::span<const float> values) override {
    const LeafFinder finder(tree, shared_->router, divided_);
    const size_t classes = input_.outputs;
    expect_columns(tree.size() / 2);
    class_rows_->owed_values.assign(values.begin(), values.end());
    if (!has_leaves_) {
      for_each_descent(RowSet::training, [&](const Descent& descent) {
        number_leaves(finder, tree, descent, &class_rows_->leaves[descent.rows.begin]);
      });
    }
    for_each_descent(RowSet::validation, [&](const Descent& descent) {
      std::vector<uint32_t> leaves(descent.rows.size());
      number_leaves(finder, tree, descent, leaves.data());
      std::vector<double> own(values.size() / classes);
      for (size_t output = 0; output < classes; ++output) {
        for (size_t leaf = 0; leaf < own.size(); ++leaf)
          own[leaf] = values[(leaf * classes) + output];
        add_leaf_values(leaves, own.data(),
                        scores_of(RowSet::validation, output) + descent.rows.begin);
      }
    });
  }

  [[nodiscard]] BatchSize preferred_batch(size_t likely) const override {
    // A batch that costs a message or a pass over the pages had better be large. Ranks must agree.
    if (!cluster().is_alone() || Pager::active() != nullptr) {
      return {.least = std::max<size_t>(likely, 16)};
    }
    return searcher_.batch_for_all_threads(likely);
  }

  std::unique_ptr<Backend> make_companion() override {
    // Each has its own tiles and histograms, and a larger table keeps all threads busy on one tree.
    constexpr size_t most_cells = size_t{1} << 21;
    constexpr size_t most_bins = size_t{1} << 15;
    const BinMatrix& bins = input_.training->bins;
    if (!cluster().is_alone() || Pager::active() != nullptr || waiting_ ||
        rows() * bins.features().size() > most_cells || bins.cuts.total_bins() > most_bins) {
      return nullptr;
    }
    return std::make_unique<CpuBackend>(shared_, histogram_bytes_);
  }

 private:
  [[nodiscard]] size_t rows() const { return input_.training->bins.rows; }
  [[nodiscard]] Cluster& cluster() const { return input_.training->targets.cluster(); }

  /// Any step but a shared tree's needs the training rows' scores output by output.
  void restore_scores() {
    if (!class_rows_) return;
    shared_->scores = std::move(*class_rows_).by_class();
    class_rows_.reset();
  }

  double* scores_of(RowSet set, size_t output) {
    RowVector<double>& all = set == RowSet::training ? shared_->scores : shared_->validation_scores;
    return all.data() + (output * (all.size() / input_.outputs));
  }

  [[nodiscard]] std::span<const Gradient> gradients_of(size_t output, const Block& block) const {
    return {&shared_->gradients[(output * rows()) + block.first_gradient], block.rows.size()};
  }

  void note_largest(size_t block, size_t outputs) {
    for (size_t output = 0; output < outputs; ++output) {
      shared_->largest[(output * order_.blocks.size()) + block] =
          largest_sizes(gradients_of(output, order_.blocks[block]));
    }
  }

  Descent descent_of(const Block& block) {
    if (block.nodes.front().size() < block.rows.size()) return {&shared_->router, block.rows};
    return {&shared_->router, block.rows, order_.rows.data(), block.nodes};
  }

  void for_each_descent(RowSet set, const auto& task) {
    if (set == RowSet::validation) {
      return for_each_block(shared_->validation_blocks.size(), [&](size_t index) {
        task(Descent{&*shared_->validation_router, shared_->validation_blocks[index].rows});
      });
    }
    for_each_block(order_.blocks.size(),
                   [&](size_t index) { task(descent_of(order_.blocks[index])); });
  }

  static void number_leaves(const LeafFinder& finder, const GrownTree& tree, const Descent& descent,
                            uint32_t* leaves) {
    finder.find(descent, leaves);
    for (uint32_t& leaf : std::span(leaves, descent.rows.size())) leaf = tree[leaf].leaf;
  }

  void expect_columns(size_t splits, size_t outputs = 1) const {
    const size_t columns = std::min(splits, input_.training->bins.columns.size());
    expect_arrays(worker_count() * (1 + outputs + columns));
  }

  std::shared_ptr<BoostedRows> shared_;
  const BackendInput& input_;
  size_t histogram_bytes_;
  RowOrder order_;
  NodeSearcher searcher_;
  std::optional<ClassRows> class_rows_;
  std::optional<WaitingTrees> waiting_;

  const TreePlan* plan_ = nullptr;
  /// The nodes whose rows `order_` has divided.
  std::vector<bool> divided_;
  /// Whether `class_rows_` has this tree's leaves. A tree that is replayed is never summed.
  bool has_leaves_ = false;
};

}  // namespace

std::unique_ptr<Backend> make_backend(const BackendInput& input, size_t histogram_bytes) {
  return std::make_unique<CpuBackend>(std::make_shared<BoostedRows>(input), histogram_bytes);
}

}  // namespace boostbin::cpu
