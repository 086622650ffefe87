#include "cpu/backend.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "boostbin/error.hpp"
#include "cpu/gradients.hpp"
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

}  // namespace

CpuBackend::CpuBackend(const BackendInput& input, size_t histogram_bytes)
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

void CpuBackend::set_scores(RowSet rows, RowVector<double> scores) {
  (rows == RowSet::training ? scores_ : validation_scores_) = std::move(scores);
}

std::span<const double> CpuBackend::scores(RowSet rows) {
  return rows == RowSet::training ? scores_ : validation_scores_;
}

void CpuBackend::compute_gradients(std::span<const PointwiseLoss> losses) {
  expect_arrays(arrays_of_margins(input_.outputs));
  const GradientJob job{losses, &input_.training->targets, scores_.data(), gradients_.data()};
  for_each_block(order_.blocks.size(), [&](size_t block) {
    cpu::compute_gradients(job, order_.blocks[block].rows);
    note_largest(block);
  });
}

void CpuBackend::set_gradients(std::span<const Gradient> gradients) {
  std::ranges::copy(gradients, gradients_.begin());
  for_each_block(order_.blocks.size(), [&](size_t block) { note_largest(block); });
}

void CpuBackend::note_largest(size_t block) {
  const Range range = order_.blocks[block].rows;
  for (size_t output = 0; output < input_.outputs; ++output) {
    largest_[(output * order_.blocks.size()) + block] =
        largest_sizes({&gradients_[(output * rows()) + range.begin], range.size()});
  }
}

GradientSummary CpuBackend::summarise(size_t output, std::span<const uint32_t> probe_rows) {
  const size_t blocks = order_.blocks.size();
  GradientSummary summary{largest_sizes(std::span(largest_).subspan(output * blocks, blocks)),
                          std::vector<Gradient>(probe_rows.size())};
  std::ranges::transform(probe_rows, summary.probe.begin(),
                         [&](uint32_t row) { return gradients_[(output * rows()) + row]; });
  return summary;
}

RootResult CpuBackend::start_tree(const TreePlan& plan, const NodeSearch& root) {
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

std::vector<Split> CpuBackend::expand(std::span<const Expansion> batch) {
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

void CpuBackend::find_leaves(const LeafFinder& finder, const Block& block, uint32_t* leaves) {
  if (block.nodes.front().size() == block.rows.size()) {
    finder.from_order(router_, block, order_, leaves);
  } else {
    finder.from_root(router_, block.rows, leaves);
  }
}

std::vector<uint32_t> CpuBackend::leaves(const GrownTree& tree) {
  const LeafFinder finder(tree, router_, divided_);
  std::vector<uint32_t> leaves(rows());
  for_each_block(order_.blocks.size(), [&](size_t index) {
    const Block& block = order_.blocks[index];
    find_leaves(finder, block, &leaves[block.rows.begin]);
  });
  return leaves;
}

void CpuBackend::finish_tree(const GrownTree& tree) {
  const LeafFinder finder(tree, router_, divided_);
  expect_columns(tree.size() / 2);
  const auto add_leaves = [&](std::span<const Block> blocks, RowVector<double>& scores, auto find) {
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

size_t CpuBackend::preferred_batch() const {
  // A batch that costs a message or a pass over the pages had better be large. Ranks must agree.
  return cluster().is_alone() && Pager::active() == nullptr ? worker_count() : 16;
}

void CpuBackend::expect_columns(size_t splits) const {
  expect_arrays(worker_count() * (2 + std::min(splits, input_.training->bins.columns.size())));
}

}  // namespace boostbin::cpu
