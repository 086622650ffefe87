// Each objective, and the roles that change a loss, from a file to predictions.

#include <gmock/gmock.h>

#include <functional>
#include <string>

#include "base/random.hpp"
#include "support/command.hpp"

namespace boostbin {
namespace {

std::string table_of(const std::string& header, int rows,
                     const std::function<std::vector<int>(int)>& cells_of) {
  std::string text = header + "\n";
  for (int row = 0; row < rows; ++row) {
    for (const int cell : cells_of(row)) text += std::to_string(cell) + ",";
    text.back() = '\n';
  }
  return text;
}

/// Trains to convergence, and returns what `predict` writes for `rows`.
std::string converged(const std::string& table, const std::string& flags, const std::string& rows) {
  const Workspace work;
  work.write("train.csv", table);
  work.output_of("train --data train.csv --label y --rounds 60 --learning-rate 0.5 " + flags);
  return work.output_of("predict model.bin", rows);
}

auto numbers_near(const std::vector<double>& expected) {
  return testing::Pointwise(testing::DoubleNear(1e-3), expected);
}

/// The labels are 1, 2, 3, 4 and 20 where x is 0, and ten more where it is 1.
std::string skewed_table() {
  return table_of("x,y", 200, [](int row) {
    return std::vector{row % 2, (10 * (row % 2)) + (row % 5 == 0 ? 20 : row % 5)};
  });
}

TEST(Objectives, EachLossLeadsToItsOwnCentre) {
  const std::pair<const char*, double> centres[] = {{"squared", 6},
                                                    {"poisson", 6},
                                                    {"gamma", 6},
                                                    {"tweedie --tweedie-power 1.2", 6},
                                                    {"absolute", 3},
                                                    {"huber --huber-delta 4", 3.5},
                                                    {"quantile --quantiles 0.3", 2}};
  for (const auto& [objective, centre] : centres) {
    const std::string flags = std::string("--objective ") + objective;
    EXPECT_THAT(numbers_in(converged(skewed_table(), flags, "x\n0\n1\n")),
                numbers_near({centre, centre + 10}))
        << objective;
  }
}

TEST(Objectives, SeveralQuantilesAreLearntAtOnce) {
  const std::string csv =
      converged(skewed_table(), "--objective quantile --quantiles 0.1,0.7", "x\n0\n1\n");
  EXPECT_THAT(csv, testing::StartsWith("q_0.1,q_0.7\n"));
  EXPECT_THAT(numbers_in(csv, 0), numbers_near({1, 11}));
  EXPECT_THAT(numbers_in(csv, 1), numbers_near({4, 14}));
}

TEST(Objectives, CloseQuantilesOfNoiseNeverCross) {
  const std::string table = table_of("x,y", 300, [](int row) {
    return std::vector<int>{row * 7 % 101, static_cast<int>(RandomKey(1).below(row, 1000))};
  });
  const std::string csv = converged(table, "--objective quantile --quantiles 0.49,0.51", table);
  EXPECT_THAT(numbers_in(csv, 0), testing::Pointwise(testing::Le(), numbers_in(csv, 1)));
}

TEST(Objectives, ExposureScalesTheMeanInTrainingAndPrediction) {
  const std::string table = table_of("x,years,y", 120, [](int row) {
    return std::vector{row % 2, 1 + (row % 6), (1 + (row % 6)) * (row % 2 == 0 ? 2 : 5)};
  });
  for (const char* objective : {"", " --objective gamma", " --objective tweedie"}) {
    const std::string flags = std::string("--exposure years") + objective;
    EXPECT_THAT(numbers_in(converged(table, flags, "x,years\n0,1\n1,1\n1,0.1\n")),
                numbers_near({2, 5, 0.5}));
  }
}

TEST(Objectives, OffsetIsAddedInTrainingAndPrediction) {
  const std::string table = table_of("x,base,y", 120, [](int row) {
    return std::vector{row % 2, row % 14, (row % 14) + (3 * (row % 2))};
  });
  for (const char* objective : {"squared", "absolute", "huber", "quantile"}) {
    const std::string flags = std::string("--offset base --objective ") + objective;
    EXPECT_THAT(numbers_in(converged(table, flags, "x,base\n0,100\n1,-50\n")),
                numbers_near({100, -47}))
        << objective;
  }
}

TEST(Objectives, ClassWeightsMultiplyTheOdds) {
  // The odds are 1 to 4 where x is 0, 3 to 2 where it is 1, and 2 to 3 over all.
  const std::string table = table_of(
      "x,y", 200, [](int row) { return std::vector{row % 2, row % 5 <= 2 * (row % 2) ? 1 : 0}; });
  const auto chances = [&](const std::string& flags) {
    return numbers_in(converged(table, flags, "x\n0\n1\n"));
  };
  EXPECT_THAT(chances(""), numbers_near({1 / 5.0, 3 / 5.0}));
  EXPECT_THAT(chances("--class-weight 1:4"), numbers_near({4 / 8.0, 12 / 14.0}));
  EXPECT_THAT(chances("--class-weight balanced"), numbers_near({1.5 / 5.5, 4.5 / 6.5}));
}

TEST(Objectives, RankingLearnsTheOrderWithinInterleavedQueries) {
  // Across queries the label rises with x, but within each it falls.
  const std::string table = table_of("query,x,y", 400, [](int row) {
    const int query = row % 100;
    const int x = (row / 100 % 2) + (query % 2);
    return std::vector{query, x, (4 * (query % 2)) + 2 - x};
  });
  const std::vector<double> scores = numbers_in(converged(table, "--group query", "x\n0\n1\n2\n"));
  EXPECT_GT(scores[0], scores[1]);
  EXPECT_GT(scores[1], scores[2]);
}

TEST(Objectives, CoxPredictsTheRelativeRisk) {
  // All are followed for the same time, in which 20% of one half die and 60% of the other.
  const std::string table = table_of("x,died,y", 200, [](int row) {
    return std::vector{row % 2, row % 5 <= 2 * (row % 2) ? 1 : 0, 7};
  });
  const std::vector<double> risks = numbers_in(converged(table, "--event died", "x\n0\n1\n"));
  EXPECT_NEAR(risks[1] / risks[0], 3, 1e-3);
}

TEST(Objectives, AConstantLabelGivesThatConstant) {
  for (const int label : {0, 3}) {
    const std::string table =
        table_of("x,y", 40, [&](int row) { return std::vector{row % 4, label}; });
    for (const char* objective :
         {"squared", "absolute", "huber", "quantile", "poisson", "tweedie"}) {
      EXPECT_THAT(numbers_in(converged(table, std::string("--objective ") + objective, table)),
                  testing::Each(testing::DoubleNear(label, 1e-5)))
          << objective;
    }
  }
}

TEST(Objectives, TheTrainingLogAndEvalAgree) {
  const Workspace work;
  for (const int seed : {1, 2}) {
    work.write(std::to_string(seed) + ".csv",
               table_of("x,query,w,o,flag,grade,y", 300, [&](int row) {
                 const auto draw = [&](int cell, int bound) {
                   return static_cast<int>(RandomKey(seed).child(cell).below(row, bound));
                 };
                 const int x = draw(0, 4);
                 const int query = draw(1, 40);
                 return std::vector{x,
                                    query,
                                    1 + (query % 3),
                                    1 + draw(2, 2),
                                    (x + draw(3, 4)) / 4,
                                    (x + draw(4, 3)) / 2,
                                    1 + x + draw(5, 9)};
               }));
  }
  const std::pair<const char*, std::vector<std::string>> jobs[] = {
      {"--label y --offset o", {"rmse", "mae", "r2"}},
      {"--label y --objective huber --huber-delta 2.5", {"huber"}},
      {"--label y --objective quantile --quantiles 0.2,0.9", {"pinball"}},
      {"--label y --exposure o", {"poisson_deviance", "gamma_deviance"}},
      {"--label y --objective tweedie --tweedie-power 1.1", {"tweedie_deviance"}},
      {"--label flag --class-weight balanced", {"logloss", "auc", "average_precision", "f1"}},
      {"--label grade --objective multiclass", {"logloss", "accuracy", "auc"}},
      {"--label grade --group query", {"ndcg@3", "map"}},
      {"--label y --event flag", {"cox_loss", "concordance"}}};
  for (const auto& [flags, names] : jobs) {
    std::string command = std::string("train --data 1.csv --weight w --rounds 20 --json ") + flags;
    for (const std::string& name : names) command += (name == names[0] ? " --metric " : ",") + name;
    for (const auto& [more, rows] :
         {std::pair{"", "1.csv"}, std::pair{" --valid 2.csv --early-stopping 2", "2.csv"}}) {
      const std::string trained = work.output_of(command + more);
      const std::string evaluated = work.output_of(std::string("eval model.bin --json ") + rows);
      for (const std::string& name : names)
        EXPECT_EQ(json_number(trained, name), json_number(evaluated, name)) << command << more;
    }
  }
}

TEST(Objectives, AMetricThatDoesNotSuitIsRefusedBeforeTheDataIsRead) {
  const Outcome outcome =
      Workspace().run("train --data absent.csv --label y --objective poisson --metric auc");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, testing::HasSubstr("poisson_deviance"));
}

}  // namespace
}  // namespace boostbin
