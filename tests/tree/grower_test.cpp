#include "tree/grower.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>
#include <string>

#include "cpu/device.hpp"
#include "support/plain_backend.hpp"
#include "support/problems.hpp"
#include "support/random_data.hpp"

namespace boostbin {
namespace {

using Path = std::vector<uint32_t>;

Model grown_with(const std::string& settings, Device& device) {
  Problem problem = test::problem_of(test::random_dataset(
      3000, std::vector<test::RandomFeature>(10, {.bins = 20, .missing = 0.1}), 7));
  return test::boost_with("objective='squared'\n" + settings, problem, device).model;
}

Model grown_with(const std::string& settings) { return grown_with(settings, *open_cpu_device()); }

/// Calls `visit(node, features above it)` for every node.
void walk(const Tree& tree, const auto& visit, uint32_t node = 0, Path path = {}) {
  visit(tree[node], path);
  if (tree[node].is_leaf()) return;
  path.push_back(tree[node].feature);
  for (const uint32_t side : {0, 1}) walk(tree, visit, tree[node].left + side, path);
}

TEST(Grower, LeafWiseTreesDoNotDependOnTheBatch) {
  const std::string settings = "rounds=3\nmax_leaves=25\ncolsample_node=0.5";
  const Model one_by_one = grown_with(settings, *test::open_plain_device(1));
  EXPECT_EQ(one_by_one.trees[0].size(), 49);
  EXPECT_TRUE(grown_with(settings, *test::open_plain_device(64)) == one_by_one);
}

TEST(Grower, EachFurtherLeafTakesTheBestGainLeft) {
  const Tree whole = grown_with("rounds=1\nmax_depth=0").trees[0];
  std::multiset<std::pair<double, uint32_t>> open{{whole[0].gain, 0}};
  double expected = 0;
  for (int split = 0; split < 29; ++split) {
    const auto [gain, node] = open.extract(std::prev(open.end())).value();
    expected += gain;
    for (const uint32_t child : {whole[node].left, whole[node].left + 1})
      open.emplace(whole[child].gain, child);
  }
  double found = 0;
  const Model limited = grown_with("rounds=1\nmax_leaves=30");
  for (const Node& node : limited.trees[0]) found += node.gain;
  EXPECT_NEAR(found, expected, 1e-9);
}

TEST(Grower, ObeysItsLimits) {
  const Model model =
      grown_with("rounds=3\nmax_depth=5\nmin_leaf_rows=70\nmin_gain=1.5\nmax_step=0.2");
  for (const Tree& tree : model.trees) {
    EXPECT_GT(tree.size(), 10);
    walk(tree, [](const Node& node, const Path& path) {
      EXPECT_LE(path.size(), 5);
      EXPECT_GE(node.cover, 70);
      EXPECT_TRUE(node.is_leaf() || node.gain > 1.5);
      EXPECT_LE(std::abs(node.value), 0.2 * 0.1);
    });
  }
}

TEST(Grower, BranchesStayWithinOneInteractionGroup) {
  const std::vector<std::set<uint32_t>> groups{{0, 1, 2}, {2, 3}, {4}, {5}, {6}, {7}, {8}, {9}};
  size_t widest = 0;
  for (const Tree& tree :
       grown_with("rounds=40\ninteractions=[['f0','f1','f2'],['f2','f3']]").trees) {
    walk(tree, [&](const Node&, const Path& path) {
      const std::set used(path.begin(), path.end());
      widest = std::max(widest, used.size());
      EXPECT_TRUE(std::ranges::any_of(
          groups, [&](const auto& group) { return std::ranges::includes(group, used); }));
    });
  }
  EXPECT_EQ(widest, 3);
}

TEST(Grower, ColumnSamplesNarrowEachTreeAndLevel) {
  std::set<uint32_t> ever;
  for (const Tree& tree : grown_with("rounds=20\ncolsample_tree=0.4\ncolsample_level=0.5").trees) {
    std::set<uint32_t> in_tree;
    std::vector<std::set<uint32_t>> in_level(6);
    walk(tree, [&](const Node& node, const Path& path) {
      if (node.is_leaf()) return;
      for (auto* set : {&ever, &in_tree, &in_level[path.size()]}) set->insert(node.feature);
    });
    EXPECT_LE(in_tree.size(), 4);
    EXPECT_THAT(in_level, testing::Each(testing::SizeIs(testing::Le(2))));
  }
  EXPECT_EQ(ever.size(), 10);
}

}  // namespace
}  // namespace boostbin
