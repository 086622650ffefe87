// Whole models from the CPU back end against the plain one.

#include <gtest/gtest.h>

#include <string>

#include "base/random.hpp"
#include "cpu/device.hpp"
#include "cpu/each_target.hpp"
#include "model/shared_trees.hpp"
#include "runtime/parallel.hpp"
#include "support/plain_backend.hpp"
#include "support/problems.hpp"
#include "support/random_data.hpp"

namespace boostbin {
namespace {

void expect_plain_result(const std::string& settings, Problem& problem) {
  const Boosted expected = test::boost_with(settings, problem, *test::open_plain_device());
  const auto check = [&](int threads, size_t histogram_bytes) {
    with_threads(threads, [&] {
      const Boosted result = test::boost_with(settings, problem, *open_cpu_device(histogram_bytes));
      EXPECT_TRUE(result.model == expected.model) << threads << " threads, " << histogram_bytes;
      EXPECT_TRUE(result.margins == expected.margins) << threads << " threads, " << histogram_bytes;
    });
  };
  if (problem.training.data.bins.rows > 1000) {
    EXPECT_GT(separate_tree(expected.model, expected.model.trees.size() - 1).size(), 4);
  }
  test::on_each_target([&] { check(2, 1 << 28); });
  check(1, 1 << 28);
  check(7, 400'000);
  check(2, 0);
}

Problem assorted_problem(uint32_t rows) {
  return test::problem_of(test::random_dataset(rows, test::assorted_features(), rows));
}

class Settings : public testing::TestWithParam<const char*> {};

TEST_P(Settings, GiveThePlainModel) {
  Problem problem = assorted_problem(13'001);
  const std::string settings = GetParam();
  expect_plain_result(
      (settings.starts_with("objective") ? "" : "objective='binary'\n") + settings + "\nrounds=2",
      problem);
}

INSTANTIATE_TEST_SUITE_P(
    CpuBackend, Settings,
    testing::Values("max_depth=7", "max_leaves=40", "max_leaves=21\ngrowth='depth'",
                    "l1=2\nl2=0\nmin_gain=1\nmin_child_weight=0", "min_leaf_rows=200",
                    "monotone={f0=1,f1=-1,f9=1,f12=-1}\nmax_step=0.5", "subsample=0.3",
                    "subsample=0.2\nsampling='gradient'\nmin_leaf_rows=3", "colsample_tree=0.3",
                    "colsample_level=0.5\ncolsample_node=0.5\nmax_leaves=30",
                    "interactions=[['f0','f10','f11'],['f1','f9','f11']]", "booster='forest'",
                    "subsample=0.6\nmax_leaves=300", "thresholds='random'\nmax_depth=9",
                    "thresholds='random'\nmonotone={f0=1,f9=-1}\nsubsample=0.3\nmin_leaf_rows=5",
                    "subsample=0.2\nrefit_leaves=true\nl1=1\nmonotone={f0=1}",
                    "subsample=0.6\nsampling='gradient'\nrefit_leaves=true\nmax_leaves=300",
                    "objective='squared'", "objective='poisson'", "objective='tweedie'",
                    "objective='quantile'\nquantiles=[0.4,0.6]\nsubsample=0.7\nmax_depth=3"));

TEST(CpuBackend, AwkwardSizes) {
  for (const uint32_t rows : {1, 2, 15, 17, 513, 2049}) {
    Problem problem = assorted_problem(rows);
    expect_plain_result("objective='squared'\nrounds=2", problem);
  }
}

TEST(CpuBackend, ClassesWeightsAndValidation) {
  Problem problem = assorted_problem(5000);
  problem.validation = {test::random_dataset(2500, test::assorted_features(), 1)};
  Targets& targets = problem.training.data.targets;
  for (uint32_t row = 0; row < targets.labels.size(); ++row) {
    targets.labels[row] += row % 3 == 0 ? 1 : 0;
    targets.weights.push_back(0.5F + RandomKey(1).unit(row));
  }
  for (const std::string more :
       {"", "class_trees='shared'", "row_turns=2", "row_turns=2\nsubsample=0.5\nrefit_leaves=true",
        "class_trees='shared'\nsubsample=0.5\nl1=1\nmax_step=0.4"}) {
    expect_plain_result("objective='multiclass'\nrounds=2\nmax_depth=4\n" + more, problem);
  }
}

TEST(CpuBackend, RowsInTurns) {
  Problem problem = assorted_problem(3001);
  for (const std::string more : {"min_leaf_rows=3", "sampling='gradient'\nsubsample=0.5"}) {
    expect_plain_result("objective='binary'\nrounds=5\nmax_depth=3\nrow_turns=3\n" + more, problem);
  }
  problem = assorted_problem(17);
  expect_plain_result("objective='squared'\nrounds=3\nrow_turns=64", problem);
}

TEST(CpuBackend, MoreWaitingTreesThanAreAddedAtOnce) {
  Problem problem = assorted_problem(3001);
  expect_plain_result("objective='binary'\nrounds=12\nmax_depth=2\nrow_turns=11", problem);
}

TEST(CpuBackend, WideIntegers) {
  Problem problem = assorted_problem(6000);
  problem.training.data.targets.labels[17] = 1e7;
  for (const std::string more : {"min_leaf_rows=2", "refit_leaves=true"}) {
    expect_plain_result("objective='squared'\nl2=0\nrounds=2\nsubsample=0.9\n" + more, problem);
  }
}

TEST(CpuBackend, SparseFeaturesAlone) {
  // The second size has more cells than 16 bits can number.
  for (const uint32_t bins : {5, 400}) {
    std::vector<test::RandomFeature> features;
    features.reserve(150);
    for (uint32_t index = 0; index < 150; ++index) {
      features.push_back({.bins = bins,
                          .missing = index % 2 * 0.3,
                          .density = 0.1,
                          .common = static_cast<Bin>(index % 5 * (bins - 1) / 4)});
    }
    Problem problem = test::problem_of(test::random_dataset(2100, features, 5));
    expect_plain_result("objective='squared'\nrounds=2\nmax_depth=5", problem);
    expect_plain_result("objective='binary'\nrounds=1\nmax_step=1\ncolsample_node=0.5", problem);
    expect_plain_result("objective='squared'\nrounds=1\nthresholds='random'", problem);
  }
}

TEST(CpuBackend, ManyTiles) {
  Problem problem =
      test::problem_of(test::random_dataset(3000, std::vector<test::RandomFeature>(70), 2));
  expect_plain_result("objective='binary'\nrounds=1", problem);
}

TEST(CpuBackend, OneBinOfMoreRowsThanNarrowSumsHold) {
  Problem problem =
      test::problem_of(test::random_dataset(300'000, {{.missing = 0.95}, {.bins = 5}}, 3));
  expect_plain_result("objective='squared'\nrounds=1\nmax_depth=2", problem);
}

TEST(CpuBackend, MoreRowsThanNarrowSumsHoldButSmallEnoughToPack) {
  Problem problem = test::problem_of(test::random_dataset(200'000, {{.bins = 9}, {.bins = 5}}, 3));
  // One heavy row leaves the others a sixteenth of the integers' range.
  problem.training.data.targets.weights.assign(200'000, 1);
  problem.training.data.targets.weights[5] = 16;
  expect_plain_result("objective='squared'\nrounds=1\nmax_depth=2", problem);
}

}  // namespace
}  // namespace boostbin
