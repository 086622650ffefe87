// From files to a model's bytes, on the GPU and on the CPU.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "api/check_table.hpp"
#include "base/random.hpp"
#include "cli/ratios.hpp"
#include "cpu/device.hpp"
#include "cuda/device.hpp"
#include "cuda/twin.hpp"
#include "model/model_file.hpp"
#include "runtime/log.hpp"
#include "support/command.hpp"
#include "training/train.hpp"

namespace boostbin::test {
namespace {

class GpuModel : public NeedsGpu {
 protected:
  GpuModel() {
    log::set_level(log::Level::error);
    parameters_.boosting.rounds = 2;
    parameters_.tree.max_depth = 3;
  }

  void use_file(const std::string& name, const std::string& text) {
    workspace_.write(name, text);
    parameters_.data = Names{workspace_.path(name)};
  }

  void use_table(uint32_t rows, const std::string& label) {
    use_file("table.csv", check_table(rows));
    parameters_.columns.label = label;
    Names ignored{"flag", "kind", "amount"};
    std::erase(ignored, label);
    parameters_.columns.ignore = ignored;
  }

  /// The twin compares every stage, which a model's bytes might not show.
  Model train_on_twin() { return train_model(parameters_, *open_twin_device()).model; }

  /// Returns the number of nodes in the last tree.
  size_t expect_same_bytes() {
    on_gpu_ = train_model(parameters_, *open_cuda_device(0)).model;
    EXPECT_TRUE(encode_model(on_gpu_) ==
                encode_model(train_model(parameters_, *open_cpu_device()).model));
    return on_gpu_.trees.empty() ? 0 : on_gpu_.trees.back().size();
  }

  Workspace workspace_;
  Parameters parameters_;
  Model on_gpu_;
};

TEST_F(GpuModel, IsTheCpusAtAwkwardSizes) {
  use_table(1, "amount");
  EXPECT_EQ(expect_same_bytes(), 1U);
  for (const uint32_t rows : {31, 33, 1025}) {
    use_table(rows, "amount");
    EXPECT_GT(expect_same_bytes(), 3U) << rows;
  }
}

TEST_F(GpuModel, IsTheCpusForWeightedClassesUnderBothGrowthPolicies) {
  use_table(1025, "kind");
  parameters_.columns.weight = "weight";
  parameters_.tree.l2 = 1;
  parameters_.tree.min_child_weight = 1;
  EXPECT_GT(expect_same_bytes(), 7U);
  parameters_.tree.growth = Growth::leaf;
  parameters_.tree.max_leaves = 9;
  parameters_.tree.max_depth = 0;
  parameters_.tree.max_bins = 1000;
  EXPECT_EQ(expect_same_bytes(), 17U);
}

TEST_F(GpuModel, IsTheCpusWithSharedTrees) {
  use_table(700, "kind");
  workspace_.write("valid.csv", check_table(300));
  parameters_.valid = Names{workspace_.path("valid.csv")};
  parameters_.columns.weight = "weight";
  parameters_.tree.class_trees = ClassTrees::shared;
  parameters_.sampling.subsample = 0.7;
  const Model model = train_on_twin();
  EXPECT_TRUE(model.trees.front().is_shared());
  EXPECT_GT(model.trees.front().size(), 7U);
}

TEST_F(GpuModel, IsTheCpusWithRowsInTurns) {
  parameters_.sampling.row_turns = 3;
  for (const std::string label : {"flag", "kind"}) {
    use_table(700, label);
    EXPECT_GT(train_on_twin().trees.back().size(), 3U) << label;
    parameters_.sampling.sampling = Sampling::gradient;
    parameters_.sampling.subsample = 0.6;
  }
}

TEST_F(GpuModel, IsTheCpusWithLeavesFromAllRows) {
  parameters_.sampling.subsample = 0.5;
  parameters_.sampling.refit_leaves = true;
  for (const std::string label : {"kind", "flag"}) {
    use_table(700, label);
    EXPECT_GT(train_on_twin().trees.back().size(), 3U) << label;
    parameters_.sampling.row_turns = 2;
  }
}

TEST_F(GpuModel, IsTheCpusUnderEveryOtherObjective) {
  using enum ObjectiveKind;
  use_table(200, "amount");
  parameters_.tree.max_depth = 2;
  const Parameters plain = parameters_;
  for (const ObjectiveKind objective :
       {absolute, huber, quantile, poisson, gamma, tweedie, lambdarank, cox}) {
    SCOPED_TRACE(static_cast<int>(objective));
    parameters_ = plain;
    parameters_.task.objective = objective;
    if (objective == quantile) parameters_.task.quantiles = std::vector{0.2, 0.7};
    if (objective == poisson) parameters_.columns.exposure = "weight";
    if (objective == lambdarank) {
      use_table(200, "flag");
      parameters_.columns.group = "colour";
    }
    if (objective == cox) {
      parameters_.columns.event = "flag";
      parameters_.columns.ignore = Names{"kind"};
    }
    EXPECT_GT(expect_same_bytes(), 1U);
  }
}

TEST_F(GpuModel, IsTheCpusUnderConstraintsSamplingAndEarlyStopping) {
  use_table(1025, "flag");
  workspace_.write("valid.csv", check_table(300));
  parameters_.valid = Names{workspace_.path("valid.csv")};
  parameters_.boosting.early_stopping = 1;
  parameters_.tree.monotone = std::map<std::string, int>{{"fine", 1}, {"coarse", -1}};
  parameters_.tree.interactions =
      std::vector<Names>{{"fine", "coarse", "town"}, {"town", "colour"}};
  parameters_.tree.min_leaf_rows = 10;
  parameters_.sampling.sampling = Sampling::gradient;
  parameters_.sampling.subsample = 0.5;
  parameters_.sampling.colsample_level = 0.9;
  EXPECT_GT(expect_same_bytes(), 1U);
}

TEST_F(GpuModel, IsTheCpusForAForest) {
  use_table(333, "amount");
  parameters_.boosting.booster = Booster::forest;
  EXPECT_GT(expect_same_bytes(), 3U);
}

TEST_F(GpuModel, IsTheCpusWithTargetStatistics) {
  use_table(1025, "flag");
  parameters_.tree.categories = Categories::target;
  // The model keeps only statistics that it splits on, so the stronger columns are left out.
  Names ignored{"kind", "amount", "fine", "coarse", "patchy", "colour"};
  for (int column = 2; column < 18; ++column) ignored.push_back(fmt::format("rare{}", column));
  parameters_.columns.ignore = ignored;
  parameters_.tree.max_depth = 5;
  EXPECT_GT(expect_same_bytes(), 3U);
  EXPECT_FALSE(on_gpu_.lookups.empty());
}

TEST_F(GpuModel, IsTheCpusUnderAutomaticSettings) {
  // A weak signal and stumps keep the trials that choose the rounds short.
  std::string text = "y,size,town\n";
  for (uint32_t row = 0; row < 200; ++row) {
    const RandomKey draws(row);
    const uint32_t size = draws.below(0, 9);
    text += fmt::format("{},{},t{}\n", size + (30 * draws.unit(1)), size, draws.below(2, 40));
  }
  parameters_ = {};
  use_file("table.csv", text);
  parameters_.columns.label = "y";
  parameters_.tree.max_depth = 1;
  expect_same_bytes();
  EXPECT_GT(on_gpu_.trees.size(), 1U);
}

TEST_F(GpuModel, IsTheCpusForABlendWithPairs) {
  parameters_ = {};
  use_file("table.csv", ratios_csv(200));
  parameters_.columns.label = "y";
  parameters_.columns.ignore = Names{"late", "band", "noise"};
  parameters_.tree.max_depth = 1;
  parameters_.tree.max_bins = 16;
  parameters_.boosting.learning_rate = 0.7;
  parameters_.boosting.work_limit = Names{"trials:3"};
  expect_same_bytes();
  EXPECT_THAT(on_gpu_.settings, testing::HasSubstr("# member 2"));
  EXPECT_TRUE(on_gpu_.schema.columns.back().is_pair());
}

TEST_F(GpuModel, IsTheCpusWhenResumedFromTheCpusCheckpoint) {
  use_table(333, "flag");
  parameters_.boosting.checkpoint = workspace_.path("checkpoint.bin");
  parameters_.boosting.checkpoint_every = 2;
  parameters_.boosting.rounds = 3;
  const std::string unbroken = encode_model(train_model(parameters_, *open_cpu_device()).model);
  ASSERT_TRUE(workspace_.exists("checkpoint.bin"));
  parameters_.boosting.resume = true;
  EXPECT_TRUE(encode_model(train_model(parameters_, *open_twin_device()).model) == unbroken);
}

TEST_F(GpuModel, IsTheCpusWhenContinuedFromTheCpusModel) {
  use_table(333, "kind");
  workspace_.write("first.bin", encode_model(train_model(parameters_, *open_cpu_device()).model));
  parameters_.boosting.init_model = workspace_.path("first.bin");
  EXPECT_GT(expect_same_bytes(), 3U);
  EXPECT_EQ(on_gpu_.rounds(), 4U);
}

TEST_F(GpuModel, IsTheCpusOnSparseFiles) {
  std::string text;
  for (uint32_t row = 0; row < 1025; ++row) {
    const RandomKey draws(row);
    const uint32_t first = draws.below(0, 20);
    text += fmt::format("{} {}:{} {}:1 90:{}\n", first % 3, first, draws.below(1, 30),
                        20 + draws.below(2, 60), draws.below(3, 500));
  }
  use_file("table.svm", text);
  for (const Absent absent : {Absent::zero, Absent::missing}) {
    parameters_.cells.absent = absent;
    EXPECT_GT(expect_same_bytes(), 3U);
  }
}

TEST_F(GpuModel, IsTheCpusOnFourThousandCategories) {
  std::string text = "y,town\n";
  for (uint32_t row = 0; row < 20000; ++row) {
    text += fmt::format("{},t{}\n", (row % 4000 % 11) + RandomKey(1).below(row, 3), row % 4000);
  }
  use_file("table.csv", text);
  parameters_.columns.label = "y";
  parameters_.tree.max_depth = 2;
  EXPECT_EQ(expect_same_bytes(), 7U);
}

}  // namespace
}  // namespace boostbin::test
