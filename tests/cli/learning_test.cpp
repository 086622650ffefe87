// What the trees learn, and the constraints that they keep, seen through predictions.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "cli/waves.hpp"
#include "support/command.hpp"

namespace boostbin {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

/// Trains one exact step on `table`, and predicts `rows`.
std::vector<double> one_step(const std::string& table, const std::string& rows) {
  const Workspace space;
  space.write("d.csv", table);
  space.output_of(
      "train --data d.csv --label y --objective squared --rounds 1 --learning-rate 1 --l2 0");
  return numbers_in(space.output_of("predict model.bin", rows));
}

auto about(double value) { return DoubleNear(value, 1e-3); }

TEST(Learning, GapsGoWhereTheyFitBest) {
  EXPECT_THAT(one_step("x,y\n5,2\n7,2\n11,8\n13,8\nNA,2\n", "x\nNA\n12\n"),
              ElementsAre(about(2), about(8)));
  EXPECT_THAT(one_step("x,y\n5,2\n7,2\n11,8\n13,8\nNA,8\n", "x\nNA\n6\n"),
              ElementsAre(about(8), about(2)));
}

TEST(Learning, InfinityGoesWithTheNumbers) {
  EXPECT_THAT(one_step("x,y\n0,0\n1,0\ninf,0\nNaN,1\nNaN,1\n", "x\ninf\n-inf\n1e30\nNaN\n"),
              ElementsAre(about(0), about(0), about(0), about(1)));
}

TEST(Learning, AGapFirstMetInPredictionTakesTheHeavierSide) {
  EXPECT_THAT(one_step("x,y\n-5,3\n-3,3\n-1,3\n4,9\n", "x\nNA\n"), ElementsAre(about(3)));
  EXPECT_THAT(one_step("x,y\n-5,3\n1,9\n2,9\n4,9\n", "x\nNA\n"), ElementsAre(about(9)));
}

TEST(Learning, CategoriesSplitAsSetsEvenInATinyTable) {
  EXPECT_THAT(one_step("c,y\na,1\nb,5\nc,1\nd,5\na,1\nb,5\nc,1\nd,5\n", "c\na\nb\nc\nd\n"),
              ElementsAre(about(1), about(5), about(1), about(5)));
}

TEST(Learning, ConstantFeaturesGiveAConstantAndAWarning) {
  const Workspace space;
  space.write("d.csv", "x,y\n3,0\n3,1\n");
  const Outcome outcome = space.run("train --data d.csv --label y --rounds 5");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.errors, HasSubstr("constant"));
  EXPECT_THAT(numbers_in(space.output_of("predict model.bin d.csv")), Each(about(0.5)));
}

TEST(Learning, TinyUnevenWeightsNeverMakeAnEmptyChild) {
  std::string table = "x,w,y\n";
  for (int row = 0; row < 200; ++row) {
    table += std::to_string(row * 37 % 200) + ",1e-" + std::to_string(row % 30) + ',' +
             std::to_string(row % 7) + '\n';
  }
  const Workspace space;
  space.write("d.csv", table);
  for (const std::string sampling :
       {"", " --subsample 0.01", " --subsample 0.3 --sampling gradient"}) {
    space.output_of(
        "train --data d.csv --label y --weight w --rounds 30 --l2 0 --min-child-weight 0 "
        "--max-depth 12" +
        sampling);
    EXPECT_THAT(numbers_in(space.output_of("predict model.bin d.csv")), Each(DoubleNear(3, 10)));
  }
}

TEST(Learning, MonotoneHoldsUnderEveryObjectiveAndGrowth) {
  const Workspace space;
  space.write("d.csv", waves_csv(3000));
  std::string sweep = "x,z,kind\n";
  constexpr ptrdiff_t steps = 400;
  for (const char* rest : {",0.1,k1\n", ",0.8,k5\n", ",,k9\n"}) {
    for (int step = 0; step < steps; ++step) sweep += std::to_string(step / 19.0) + rest;
  }
  for (const std::string task :
       {"y --objective squared", "y --objective absolute", "y --objective huber",
        "y --objective quantile --quantiles 0.2,0.7", "y --objective poisson",
        "y --objective gamma", "y --objective tweedie", "hit --objective binary",
        "hit --group kind", "y --booster forest", "y --event hit"}) {
    const bool falls = task == "y --event hit";
    for (const std::string growth : {" --max-depth 6", " --max-leaves 40 --subsample 0.6"}) {
      std::string ignored = task.starts_with("y") ? (falls ? "grade" : "hit,grade") : "y,grade";
      space.output_of("train --data d.csv --rounds 12 --ignore " +
                      ignored.append(" --label ").append(task).append(growth) +
                      (falls ? " --monotone x:-1" : " --monotone x:1"));
      const std::vector<double> curve = numbers_in(space.output_of("predict model.bin", sweep));
      for (auto start = curve.begin(); start != curve.end(); start += steps) {
        std::vector<double> rising(start, start + steps);
        if (falls) std::ranges::reverse(rising);
        EXPECT_TRUE(std::ranges::is_sorted(rising)) << task << growth;
        EXPECT_LT(rising.front(), rising.back()) << task << growth;
      }
    }
  }
}

TEST(Learning, MonotoneHoldsOnMillionsOfRows) {
  std::string wave;
  for (int x = 0; x < 100; ++x) {
    wave += std::to_string(x) + ',' + std::to_string(std::lround(x * std::sin(x / 5.0))) + '\n';
  }
  std::string table = "x,y\n";
  for (int copy = 0; copy < 45'000; ++copy) table += wave;
  const Workspace space;
  space.output_of("train --label y --rounds 3 --monotone x:1", table);
  const auto curve = numbers_in(space.output_of("predict model.bin", "x,y\n" + wave));
  EXPECT_TRUE(std::ranges::is_sorted(curve));
  EXPECT_LT(curve.front(), curve.back());
}

TEST(Learning, ConstraintsOnUnknownOrUnorderedColumnsAreRefused) {
  const Workspace space;
  space.write("d.csv", waves_csv(100));
  for (const auto& [flag, cause] : {std::pair{"--monotone height:1", "'height'"},
                                    {"--monotone kind:1", "categorical"},
                                    {"--interactions x,height", "'height'"}}) {
    const Outcome outcome =
        space.run(std::string("train --data d.csv --label y --rounds 1 ") + flag);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
  }
}

TEST(Learning, AForestAveragesItsTrees) {
  const Workspace space;
  space.write("d.csv", waves_csv(3000));
  space.write("v.csv", waves_csv(1000, 2));
  const auto error_of = [&](const std::string& rounds) {
    return json_number(
        space.output_of("train --data d.csv --valid v.csv --label y --ignore hit,grade --json "
                        "--booster forest --max-depth 12 --rounds " +
                        rounds),
        "rmse");
  };
  // The noise alone has a deviation of 2.6, and the label one of 11.
  const double many = error_of("40");
  EXPECT_LT(many, 4);
  EXPECT_LT(many, 0.9 * error_of("1"));
}

}  // namespace
}  // namespace boostbin
