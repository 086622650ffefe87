#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/command.hpp"

namespace boostbin {
namespace {

// This hides any card, so the tests mean the same on every machine.
constexpr std::string_view without_gpus = "CUDA_VISIBLE_DEVICES=-1 boostbin ";

TEST(Devices, ListsTheCpuAndSaysWhyThereIsNoGpu) {
  const Outcome outcome = Workspace().shell(std::string(without_gpus) + "devices");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(lines_of(outcome.output),
              testing::ElementsAre(testing::MatchesRegex("cpu +[0-9]+ threads; .+"),
                                   testing::MatchesRegex("cuda +none: .+")));
}

TEST(Devices, CheckComparesEveryInstructionSetAndLeavesNoFiles) {
  const Workspace workspace;
  const Outcome outcome = workspace.shell(std::string(without_gpus) + "devices --check");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.output, testing::ContainsRegex("\n\n(cpu [A-Z0-9_]+ +same models\n)+$"));
  EXPECT_EQ(outcome.errors, "");
  EXPECT_THAT(workspace.files(), testing::IsEmpty());
}

TEST(Devices, AMissingGpuIsNeverReplacedByTheCpu) {
  const Workspace workspace;
  workspace.write("a.csv", "x,y\n1,0\n2,1\n");
  const Outcome outcome =
      workspace.shell(std::string(without_gpus) + "train --data a.csv --label y --device cuda");
  EXPECT_EQ(outcome.status, 3) << outcome;
  EXPECT_THAT(outcome.errors, testing::HasSubstr("--device cpu"));
  EXPECT_FALSE(workspace.exists("model.bin"));
}

}  // namespace
}  // namespace boostbin
