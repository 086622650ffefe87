#include "automatic/work.hpp"

#include <algorithm>
#include <cmath>

#include "automatic/tree_size.hpp"
#include "base/portable_math.hpp"

namespace boostbin {
namespace {

/// Of the 31 leaves on all rows and columns that other tools grow by default.
double plain_round_work(const TableShape& shape) {
  Plan plain;
  plain.tree.max_leaves = 31;
  return round_work(plain, shape);
}

}  // namespace

TableShape shape_of(const Dataset& data, size_t outputs) {
  const double rows = std::max(data.targets.all_rows(), 1U);
  const auto dense = std::ranges::count(data.bins.features(), false, &FeatureBins::sparse);
  const uint64_t entries = data.targets.cluster().allreduce_sum(data.bins.sparse.entries.size());
  return {rows, static_cast<double>(outputs),
          static_cast<double>(dense) + (static_cast<double>(entries) / rows),
          static_cast<double>(data.bins.cuts.total_bins())};
}

double round_work(const Plan& plan, const TableShape& shape) {
  const TreeParameters& tree = plan.tree;
  const SamplingParameters& sampling = plan.sampling;
  const double leaves = std::max(std::min(leaves_of(tree), shape.rows / 8), 2.0);
  const double depth = portable_log(leaves) / portable_log(2.0);
  const double cells = *sampling.subsample * *sampling.colsample_tree * shape.cells;
  const double bins = *sampling.colsample_tree * shape.bins;
  const double each_row = (20 + (depth * (1.5 + (0.25 * cells)))) / *sampling.row_turns;
  const double each_leaf = 3000 + (bins * (0.6 + (1.5 * *sampling.colsample_node)));
  const double each_tree = (shape.rows * each_row) + (leaves * each_leaf);
  const double nanoseconds = *tree.class_trees == ClassTrees::shared
                                 ? each_tree * (1.5 + (shape.outputs / 8))
                                 : each_tree * shape.outputs;
  return nanoseconds / 1e9;
}

Allowance allowance_for(const Plan& plan, const TableShape& shape) {
  const double plain = plain_round_work(shape);
  if (*plan.boosting.effort == Effort::fast) {
    return {.search_work = 0.1 + (300 * plain),
            .final_work = 0.1 + ((shape.is_large() ? 150 : 400) * plain),
            .rows_for_all_folds = 1000,
            .thoroughness = 0.25,
            .is_sparing = shape.is_large()};
  }
  const double work = std::max(5 + (1e-4 * shape.rows * std::sqrt(shape.outputs)),
                               4e-6 * shape.rows * shape.cells * std::min(shape.outputs, 3.0));
  if (*plan.boosting.effort == Effort::best) {
    return {.search_work = 10 * work,
            .final_work = 10 * work,
            .rows_for_all_folds = 400'000,
            .most_members = 6,
            .variations = 10,
            .thoroughness = 2};
  }
  if (shape.is_large()) {
    return {.search_work = work, .final_work = std::max(12.0, 270 * plain), .is_sparing = true};
  }
  return {.search_work = work,
          .final_work = work,
          .rows_for_all_folds = 12'000,
          .most_members = 4,
          .variations = 4};
}

}  // namespace boostbin
