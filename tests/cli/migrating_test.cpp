// Other tools' configs and flags give the bytes that our own words do.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "support/command.hpp"

namespace boostbin {
namespace {

/// A label and three features, separated by tabs.
std::string headerless_rows() {
  std::mt19937 random(1);
  std::string rows;
  for (int row = 0; row < 300; ++row) {
    const auto first = random() % 50;
    const auto second = random() % 5;
    const bool label = first + (9 * (second % 2)) + (random() % 20) > 40;
    for (const auto cell : {decltype(first){label}, first, second})
      rows += std::to_string(cell) + '\t';
    rows += std::to_string(random() % 9) + '\n';
  }
  return rows;
}

TEST(Migrating, LightgbmsConfigRuns) {
  const Workspace work;
  work.write("rows.train", headerless_rows());
  work.write("configs/train.conf",
             "# The label is the first column.\ntask = train\nboosting_type = gbdt\n"
             "objective = binary\nmetric = binary_logloss,auc\nmetric_freq = 1\ndata = rows.train\n"
             "num_trees = 4\nnum_leaves = 5\nbagging_freq = 2\nbagging_fraction = 0.8\n"
             "categorical_feature = 1\nignore_column = 2\ntree_learner = serial\nnum_machines = 1\n"
             "output_model = theirs.txt\n");
  const Outcome outcome = work.run("train configs/train.conf");
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.errors, testing::HasSubstr("do not change the model: metric_freq"));
  work.output_of(
      "train --data rows.train --label c1 --objective binary --metric binary_logloss,auc --rounds "
      "4 "
      "--max-leaves 5 --subsample 0.8 --subsample-every 2 --categorical c3 --ignore c4");
  EXPECT_EQ(work.read("theirs.txt"), work.read("model.bin"));
}

TEST(Migrating, FlagsTakeNumbersAndKeysThatChangeNothing) {
  const Workspace work;
  work.write("rows.tsv", "y\ta\tb\tc\n" + headerless_rows());
  const std::string train = "train --data rows.tsv --label y --rounds 3 --model - ";
  EXPECT_EQ(work.output_of(train + "--monotone-constraints '(1,0,-1)' --verbosity -1 "
                                   "--enable-categorical --interaction-constraints '[[0,1],[2]]' "
                                   "--bagging-fraction 0.5 --set tree_method=hist"),
            work.output_of(train + "--monotone a:1,c:-1 --interactions 'a,b;c'"));
  const Outcome piped = work.run("train --label y --monotone 1,0,0", work.read("rows.tsv"));
  EXPECT_EQ(piped.status, 2);
  EXPECT_THAT(piped.errors, testing::HasSubstr("by number only for a file"));
}

TEST(Migrating, OneDrawOfRowsServesSeveralRounds) {
  const Workspace work;
  work.write("rows.tsv", headerless_rows());
  work.output_of(
      "train --data rows.tsv --label c1 --objective squared --rounds 4 --max-depth 1 "
      "--bagging-fraction 0.5 --bagging-freq 2");
  // Under the squared loss, the cover of a root is the number of rows that were drawn.
  const std::string text = work.output_of("export model.bin --to lightgbm");
  std::vector<std::string> covers = lines_of(text);
  std::erase_if(covers, [](const auto& line) { return !line.starts_with("internal_weight="); });
  ASSERT_EQ(covers.size(), 4);
  EXPECT_EQ(covers[0], covers[1]);
  EXPECT_NE(covers[1], covers[2]);
  EXPECT_EQ(covers[2], covers[3]);
}

}  // namespace
}  // namespace boostbin
