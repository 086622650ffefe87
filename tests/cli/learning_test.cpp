// What the trees learn, and the constraints that they keep, seen through predictions.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "cli/shop.hpp"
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

TEST(Learning, MissingValuesGoWhereTheyFitBest) {
  EXPECT_THAT(one_step("x,y\n5,2\n7,2\n11,8\n13,8\nNA,2\n", "x\nNA\n12\n"),
              ElementsAre(about(2), about(8)));
  EXPECT_THAT(one_step("x,y\n5,2\n7,2\n11,8\n13,8\nNA,8\n", "x\nNA\n6\n"),
              ElementsAre(about(8), about(2)));
}

TEST(Learning, InfinityGoesWithTheNumbers) {
  EXPECT_THAT(one_step("x,y\n0,0\n1,0\ninf,0\nNaN,1\nNaN,1\n", "x\ninf\n-inf\n1e30\nNaN\n"),
              ElementsAre(about(0), about(0), about(0), about(1)));
}

TEST(Learning, AMissingValueFirstMetInPredictionTakesTheHeavierSide) {
  EXPECT_THAT(one_step("x,y\n-5,3\n-3,3\n-1,3\n4,9\n", "x\nNA\n"), ElementsAre(about(3)));
  EXPECT_THAT(one_step("x,y\n-5,3\n1,9\n2,9\n4,9\n", "x\nNA\n"), ElementsAre(about(9)));
}

TEST(Learning, CategoriesSplitAsSetsEvenInATinyTable) {
  EXPECT_THAT(one_step("c,y\na,1\nb,5\nc,1\nd,5\na,1\nb,5\nc,1\nd,5\n", "c\na\nb\nc\nd\n"),
              ElementsAre(about(1), about(5), about(1), about(5)));
}

TEST(Learning, RefittedLeavesAreTheMeansOfAllTheirRows) {
  std::string table = "x,y\n";
  // The labels of each x are 1 to 50 times its own step, so their mean is 25.5 steps.
  for (int row = 0; row < 200; ++row) {
    table +=
        std::to_string(row % 4) + ',' + std::to_string((row / 4 + 1) * (1 << (row % 4))) + '\n';
  }
  const Workspace space;
  space.write("d.csv", table);
  const auto predictions = [&](const std::string& flags) {
    space.output_of(
        "train --data d.csv --label y --objective squared --rounds 1 --learning-rate 1 --l2 0 "
        "--subsample 0.4 " +
        flags);
    return numbers_in(space.output_of("predict model.bin", "x\n0\n1\n2\n3\n"));
  };
  const auto means = ElementsAre(about(25.5), about(51), about(102), about(204));
  EXPECT_THAT(predictions("--refit-leaves true"), means);
  EXPECT_THAT(predictions("--refit-leaves true --sampling gradient"), means);
  EXPECT_THAT(predictions(""), testing::Not(means));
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
    for (const std::string growth : {" --max-depth 6", " --max-leaves 40 --subsample 0.6",
                                     " --subsample 0.3 --refit-leaves true"}) {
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

TEST(Learning, AForestsLeavesPredictTheMeansOfTheirRows) {
  // Where x is 1, half of the rows are hits, against a hundredth elsewhere.
  std::string table = "x,hit,cost,grade\n";
  for (int row = 0; row < 2100; ++row) {
    const bool hit = row % (row < 100 ? 2 : 100) == 0;
    table += std::string(row < 100 ? "1," : "0,") +
             (hit ? "1,101,a\n" : (row % 4 == 3 ? "0,1,b\n" : "0,1,c\n"));
  }
  const Workspace space;
  space.write("d.csv", table);
  const auto predictions = [&](const std::string& task, size_t column = 0) {
    space.output_of("train --data d.csv --booster forest --rounds 3 --subsample 1 --l2 0 " + task);
    return numbers_in(space.output_of("predict model.bin", "x\n1\n0\n"), column);
  };
  for (const std::string objective : {"binary", "poisson", "tweedie"}) {
    EXPECT_THAT(predictions("--label hit --ignore cost,grade --objective " + objective),
                ElementsAre(about(0.5), about(0.01)))
        << objective;
  }
  EXPECT_THAT(predictions("--label cost --ignore hit,grade --objective gamma"),
              ElementsAre(DoubleNear(51, 0.1), DoubleNear(2, 0.01)));
  EXPECT_THAT(predictions("--label grade --ignore hit,cost", 1),
              ElementsAre(about(0.5), about(0.01)));
}

TEST(Learning, AnAutomaticForestKeepsTheRateOfARareClass) {
  std::string table = "x,hit\n";
  for (uint32_t row = 0; row < 4000; ++row) {
    const RandomKey key = RandomKey(1).child(row);
    table += std::to_string(key.unit(0)) + (row % 20 == 0 ? ",1\n" : ",0\n");
  }
  const Workspace space;
  space.write("d.csv", table);
  space.output_of("train --data d.csv --label hit --booster forest --auto true --rounds 20");
  const std::vector<double> chances = numbers_in(space.output_of("predict model.bin d.csv"));
  EXPECT_NEAR(std::reduce(chances.begin(), chances.end()) / 4000, 0.05, 0.01);
}

TEST(Learning, AForestIsNeverCutShortAndLogsTheMeanOfItsTreesSoFar) {
  const Workspace space;
  space.write("d.csv", waves_csv(500));
  space.write("v.csv", waves_csv(500, 2));
  const std::string job =
      "train --data d.csv --valid v.csv --label hit --ignore y,grade --booster forest ";
  const std::string log = space.run(job + "--rounds 40 --model whole.bin --metric logloss").errors;
  const std::string four = space.run(job + "--rounds 4 --metric logloss").errors;
  EXPECT_THAT(log, HasSubstr("round 4/40" + lines_of(four.substr(four.find("final") + 5))[0]));

  const Outcome stopped = space.run(job + "--rounds 40 --early-stopping 1 --metric auc");
  EXPECT_THAT(stopped.errors, HasSubstr("early_stopping is off"));
  EXPECT_EQ(space.output_of("predict model.bin v.csv"), space.output_of("predict whole.bin v.csv"));
}

TEST(Learning, WeightsTooSmallForAGivenLimitGetAWarning) {
  const Workspace space;
  space.write("d.csv", "x,w,y\n4,0.25,1.5\n2,0.25,2\n3,0.25,7\n1,0.25,9\n");
  const std::string job = "train --data d.csv --label y --weight w --rounds 3";
  const auto warns = HasSubstr("no tree found a split");
  EXPECT_THAT(space.run(job + " --min-child-weight 1").errors, warns);
  EXPECT_THAT(space.run(job).errors, testing::Not(warns));
}

TEST(Learning, SurvivalWithNoEventsGetsAWarning) {
  const Workspace space;
  space.write("d.csv", "x,died,days\n5,0,2\n2,0,4\n9,0,1\n");
  EXPECT_THAT(space.run("train --data d.csv --label days --event died").errors,
              HasSubstr("every row is censored"));
}

TEST(Learning, AMetricThatTheRowsCannotServeIsRefusedBeforeTheFirstRound) {
  const Workspace space;
  space.write("d.csv", waves_csv(100));
  const std::string job =
      "train --data d.csv --label hit --rounds 3 --checkpoint run.ckpt "
      "--checkpoint-every 1 ";
  EXPECT_THAT(space.run(job + "--metric ndcg"), is_refusal(2, "query"));
  EXPECT_THAT(space.run(job + "--objective poisson --metric gamma_deviance"),
              is_refusal(1, "above 0"));
  EXPECT_FALSE(space.exists("run.ckpt"));
}

}  // namespace
}  // namespace boostbin
