// Every stage of the GPU against the CPU's. The twin device throws at the first difference, so the
// assertions here only make sure that the trees were big enough to prove something.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "cuda/trial.hpp"
#include "cuda/twin.hpp"

namespace boostbin::test {
namespace {

using GpuBackend = NeedsGpu;

/// One of each kind of search and storage, with few enough bins to be quick.
std::vector<RandomFeature> small_assortment() {
  return {{.bins = 40, .missing = 0.2},
          {.bins = 5},
          {.bins = 12, .categorical = true, .missing = 0.1},
          {.bins = 20, .missing = 0.1, .density = 0.3, .common = 3},
          {.bins = 4, .density = 0.2, .common = 3}};
}

TEST_F(GpuBackend, MatchesOnEveryKindOfStorage) {
  EXPECT_GT(Trial(1025, assorted_features()).compare(), 10U);
}

TEST_F(GpuBackend, MatchesAtAwkwardRowCounts) {
  EXPECT_EQ(Trial(1, small_assortment()).compare(), 1U);
  for (const uint32_t rows : {31, 32, 33, 2047, 2048, 2049, 6500}) {
    EXPECT_GT(Trial(rows, small_assortment()).compare(), 2U) << rows;
  }
}

TEST_F(GpuBackend, MatchesWithNoFeatures) { EXPECT_EQ(Trial(33, {}).compare(), 1U); }

TEST_F(GpuBackend, MatchesOnManyFeatures) {
  // More than one group, and more features than a block's threads or warps.
  std::vector<RandomFeature> features(35, {.bins = 20, .missing = 0.1});
  features.resize(300, {.bins = 4, .density = 0.1});
  features.resize(340, {.bins = 3});
  Trial trial(300, features);
  trial.parameters.tree.max_depth = 3;
  EXPECT_GT(trial.compare(), 5U);
}

TEST_F(GpuBackend, MatchesOnCategoriesOfAnyNumber) {
  for (const uint32_t categories : {1, 7, 300, 4000, 4500}) {
    Trial trial(5 * std::max(categories, 200U),
                {{.bins = categories + 1, .categorical = true, .missing = 0.05}});
    trial.parameters.tree.max_depth = 2;
    EXPECT_GE(trial.compare(), 2U) << categories;
  }
}

TEST_F(GpuBackend, MatchesOnSixteenBitBins) {
  Trial trial(1025, {{.bins = 40000, .missing = 0.1}, {.bins = 1000}});
  trial.parameters.tree.max_depth = 2;
  EXPECT_EQ(trial.compare(), 4U);
}

TEST_F(GpuBackend, BreaksTiesAsTheCpuDoes) {
  // Few rows leave most bins empty, so runs of positions and whole features tie.
  Trial trial(12, {{.bins = 200}, {.bins = 6}, {.bins = 200, .missing = 0.3}, {.bins = 6}});
  trial.parameters.tree.l2 = 0;
  EXPECT_GT(trial.compare(), 3U);
}

TEST_F(GpuBackend, MatchesUnderEveryPointwiseLoss) {
  for (const PointwiseLoss loss : {PointwiseLoss{LossKind::squared},
                                   {LossKind::poisson},
                                   {LossKind::gamma},
                                   {LossKind::tweedie, 1.4}}) {
    Trial trial(200, {{.bins = 30}, {.bins = 5}});
    for (double& label : trial.training.targets.labels) label = (1.7 * label) + 0.01;
    trial.losses = {loss};
    trial.parameters.tree.max_depth = 2;
    EXPECT_GT(trial.compare(), 1U) << static_cast<int>(loss.kind);
  }
}

TEST_F(GpuBackend, MatchesWithWeightsAndSeveralOutputs) {
  const std::vector<PointwiseLoss> classes(3, {LossKind::softmax, 1.5});
  const std::vector<PointwiseLoss> powers{{LossKind::tweedie, 1.2}, {LossKind::tweedie, 1.9}};
  for (const auto& losses : {classes, powers}) {
    Trial trial(333, small_assortment());
    Targets& targets = trial.training.targets;
    for (uint32_t row = 0; row < targets.labels.size(); ++row) {
      targets.weights.push_back(0.1F + (3 * RandomKey(9).unit(row)));
      targets.labels[row] += trial.training.bins.at(row, 1) > 1 ? 1 : 0;
    }
    trial.losses = losses;
    trial.parameters.tree.max_depth = 3;
    EXPECT_GT(trial.compare(), 2U);
  }
}

TEST_F(GpuBackend, SumsClassesInMoreLeavesThanSharedMemoryHolds) {
  Trial trial(333, small_assortment());
  trial.losses.assign(2, {LossKind::softmax, 2});
  const std::unique_ptr<Device> twin = open_twin_device();
  Backend& backend = trial.start(*twin);
  backend.compute_halves_gradients(std::vector<uint8_t>{0, 1});
  const TreePlan plan{.features = BitField(trial.training.bins.features().size())};
  backend.start_tree(plan, {.may_expand = false});
  const GrownTree tree{{1, {{.feature = 0, .position = 20}}}, {.leaf = 1023}, {.leaf = 1024}};
  const std::vector<LeafSums> sums = backend.sum_classes(tree, {1025, 2, {0x1p40, 0x1p40}});
  EXPECT_GT(std::min(sums[1023].hessian, sums.back().hessian), int64_t{1} << 32);
}

TEST_F(GpuBackend, MatchesWithWideSumsAndRowCounts) {
  std::vector<RandomFeature> features = small_assortment();
  features.push_back({.bins = 2100});
  for (const auto& [wide, least_rows] : {std::pair{true, 1}, {true, 20}, {false, 20}}) {
    Trial trial(700, features);
    trial.wide = wide;
    trial.parameters.tree.min_leaf_rows = least_rows;
    EXPECT_GT(trial.compare(), 8U);
  }
}

TEST_F(GpuBackend, MatchesUnderBoundsAndRegularisation) {
  Trial trial(1025, small_assortment());
  trial.directions = {1, -1, 0, -1, 1};
  trial.parameters.tree.max_step = 0.8;
  trial.parameters.tree.l1 = 0.5;
  trial.parameters.tree.min_child_weight = 3;
  EXPECT_GT(trial.compare(), 4U);
}

TEST_F(GpuBackend, MatchesUnderRowSampling) {
  const std::vector<RandomFeature> dense{{.bins = 300}, {.bins = 9, .categorical = true}, {}};
  for (const auto& features : {dense, small_assortment()}) {
    for (const auto& [sampling, share] : {std::pair{Sampling::uniform, 0.6},
                                          {Sampling::uniform, 0.1},
                                          {Sampling::gradient, 0.15}}) {
      Trial trial(2500, features);
      trial.parameters.sampling.sampling = sampling;
      trial.parameters.sampling.subsample = share;
      trial.parameters.tree.max_depth = 3;
      trial.wide = share == 0.1;
      EXPECT_GT(trial.compare(), 4U);
    }
  }
}

TEST_F(GpuBackend, MatchesWhenTheSampleIsEmpty) {
  Trial trial(33, small_assortment());
  trial.parameters.sampling.subsample = 1e-6;
  EXPECT_EQ(trial.compare(), 1U);
}

TEST_F(GpuBackend, MatchesUnderColumnSampling) {
  Trial trial(500, assorted_features());
  trial.parameters.sampling.colsample_tree = 0.6;
  trial.parameters.sampling.colsample_level = 0.7;
  trial.parameters.sampling.colsample_node = 0.5;
  EXPECT_GT(trial.compare(), 8U);
}

TEST_F(GpuBackend, MatchesWithRandomThresholds) {
  Trial trial(500, assorted_features());
  trial.parameters.tree.thresholds = Thresholds::random;
  EXPECT_GT(trial.compare(), 8U);
}

TEST_F(GpuBackend, MatchesUnderLeafWiseGrowth) {
  Trial trial(1025, small_assortment());
  trial.parameters.tree.growth = Growth::leaf;
  trial.parameters.tree.max_leaves = 24;
  trial.parameters.tree.max_depth = 0;
  EXPECT_EQ(trial.compare(), 24U);
}

/// One tree driven by hand, on gradients of the test's own.
struct HandDrivenTree {
  explicit HandDrivenTree(uint32_t rows)
      : trial(rows, {{.bins = 200}, {.bins = 5}}), backend(trial.start(*twin)) {
    std::vector<Gradient> gradients;
    gradients.reserve(rows);
    for (const double label : trial.training.targets.labels) {
      gradients.push_back({static_cast<float>(label), 1});
    }
    backend.set_gradients(gradients);
    totals.push_back(backend.start_tree(plan, {}).sums);
  }

  /// Sends left the rows whose first feature is at most `position`, which add up to `left`.
  Expansion divide(uint32_t node, uint32_t position, Sums left) {
    const auto first_child = static_cast<uint32_t>(totals.size());
    totals.push_back(left);
    totals.push_back(totals[node] - left);
    return {node, first_child, {{.position = position}}, left, totals.back()};
  }

  std::unique_ptr<Device> twin = open_twin_device();
  Trial trial;
  Backend& backend;
  TreePlan plan{.features = BitField::full(2)};
  std::vector<Sums> totals;
};

TEST_F(GpuBackend, ExpandsEmptyNodesInBatchesTooBigForOneLaunch) {
  // Every split sends all its rows left, so one node in each level has any.
  HandDrivenTree tree(100);
  for (uint32_t level = 0; level < 9; ++level) {
    std::vector<Expansion> batch;
    for (uint32_t index = 0; index < std::min(1U << level, 130U); ++index) {
      const uint32_t node = (1U << level) - 1 + index;
      batch.push_back(tree.divide(node, 198, tree.totals[node]));
    }
    const std::vector<Split> splits = tree.backend.expand(batch);
    EXPECT_GT(splits.front().score, 0);
    EXPECT_EQ(splits.back().score, -infinity);
  }
}

TEST_F(GpuBackend, WalksATreeTooBigForSharedMemory) {
  // Each split sends one bin left, and most of the nodes are unreachable.
  HandDrivenTree hand(500);
  GrownTree tree(3200);
  for (uint32_t bin = 0; bin < 199; ++bin) {
    tree[16 * bin] = {.left = (16 * bin) + 15, .split = {{.position = bin}}};
    tree[(16 * bin) + 15].value = bin;
  }
  const std::vector<uint32_t> leaves = hand.backend.leaves(tree);
  for (uint32_t row = 0; row < leaves.size(); ++row) {
    ASSERT_EQ(leaves[row], (16 * hand.trial.training.bins.at(row, 0)) + 15U);
  }
  hand.backend.finish_tree(tree);
  hand.backend.compute_gradients(hand.trial.losses);
}

TEST_F(GpuBackend, ReportsGradientsThatAreNotFinite) {
  HandDrivenTree tree(600);
  std::vector<Gradient> gradients(600, {-2, 1});
  gradients[599].first = std::numeric_limits<float>::quiet_NaN();
  gradients[300].second = std::numeric_limits<float>::infinity();
  tree.backend.set_gradients(gradients);
  const Gradient largest = tree.backend.summarise(0, {}).largest;
  EXPECT_TRUE(std::isnan(largest.first));
  EXPECT_TRUE(std::isinf(largest.second));
}

}  // namespace
}  // namespace boostbin::test
