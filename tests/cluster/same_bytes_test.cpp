#include <fmt/core.h>
#include <gmock/gmock.h>

#include "api/check_table.hpp"
#include "base/random.hpp"
#include "cli/derived_tables.hpp"
#include "cli/ratios.hpp"
#include "cluster/ranks.hpp"

namespace boostbin {
namespace {

const std::string everything_on =
    " --label flag --ignore kind,amount --weight weight --rounds 12 --max-depth 4 --subsample 0.6 "
    "--colsample-node 0.7 --early-stopping 3";

TEST(Ranks, GiveThePlainModel) {
  const Workspace space;
  space.write("d.csv", check_table(6000));
  expect_as_alone(space, {1, 2, 3, 5}, "--data d.csv" + everything_on);
}

TEST(Ranks, MayHaveNoRows) {
  const Workspace space;
  space.write("d.csv", check_table(1500));
  space.write("v.csv", check_table(3));
  space.shell("gzip < d.csv > d.csv.gz");
  // Four files that cannot be cut leave one of five ranks without rows, and one file leaves rank 0.
  expect_as_alone(space, {5}, "--data d.csv.gz d.csv.gz d.csv.gz d.csv.gz" + everything_on);
  expect_as_alone(
      space, {3},
      "--data d.csv.gz --valid v.csv --metric auc,logloss --categories target" + everything_on);
}

TEST(Ranks, ReadEveryDialect) {
  const Workspace space;
  space.write("d.csv", check_table(900));
  space.shell(
      "iconv -f utf-8 -t utf-16 d.csv > wide.csv; awk 'BEGIN { print \"   x     town y\"; for (n = "
      "0; n < 300; ++n) "
      "printf \"%4d %8s %d\\n\", n * n % 91, n % 3 ? \"Nice\" : \"New York\", n % 6 }' > aligned; "
      "seq 300 | awk '{ print $1 % 5, \"1:\" $1 % 7 }' > sparse; seq 300 > sparse.weight; cp "
      "sparse plain");
  expect_as_alone(space, {2}, "--data wide.csv wide.csv --encoding utf-16" + everything_on);
  expect_as_alone(space, {3}, "--data aligned --label y --rounds 3");
  expect_as_alone(space, {3}, "--data sparse plain --rounds 3");
}

TEST(Ranks, InferTheSameColumns) {
  const Workspace space;
  // Only the last rank sees the order of the dates, the bound, and the codes that `NA` is among.
  std::string table = "n,user_id,sold,size,region,y\n";
  for (int row = 0; row < 3000; ++row) {
    table += fmt::format("{},{},{}/{}/2024,{} km,NA,${}\n", row, row * 77 % 3001, (row % 12) + 1,
                         (row % 7) + 1, row % 41, row / 30);
  }
  space.write("d.csv", table + "3000,4000,3/25/2024,<1 km,EU,$5\n");
  expect_as_alone(space, {3}, "--data d.csv --label y --rounds 3");
}

TEST(Ranks, DeriveTheSameFeatures) {
  const Workspace space;
  for (const std::string& table :
       {demand_table(0, 2000), review_table(0, 1200, 300), precise_table(2000)}) {
    space.write("d.csv", table);
    expect_as_alone(space, {3}, "--data d.csv --label y --rounds 4 --derive calendar,words");
  }
}

TEST(Ranks, ShareACache) {
  const Workspace space;
  space.write("d.csv", check_table(3000));
  space.output_of("bin --data d.csv --output d.bins" + everything_on);
  space.output_of("train --data d.csv" + everything_on);
  expect_as_alone(space, {3}, "--data d.bins" + everything_on);
  EXPECT_TRUE(space.read("together.bin") == space.read("model.bin"));
}

TEST(Ranks, EachTakeAGpu) {
  const Workspace space;
  space.write("d.csv", check_table(900));
  space.shell("gzip < d.csv > d.csv.gz");
  space.output_of("train --data d.csv --model cpu.bin" + everything_on + " --rounds 3");
  for (const char* data : {"d.csv", "d.csv.gz"}) {
    const Outcome outcome = space.shell(
        fmt::format("{} boostbin-mpi-emulated train --device cuda --data {} {} --rounds 3",
                    mpirun(2), data, everything_on));
    ASSERT_EQ(outcome.status, 0) << outcome;
    EXPECT_TRUE(space.read("model.bin") == space.read("cpu.bin")) << data;
  }
}

TEST(Ranks, SumTheirMetricAndCountTheirResidualsOnGpus) {
  const Workspace space;
  space.write("d.csv", check_table(300));
  const std::string train =
      "train --data d.csv --valid d.csv --label amount --ignore flag,kind --weight weight "
      "--objective absolute --rounds 2 --max-depth 2 --early-stopping 1 --json";
  const std::string alone = space.output_of(train + " --model cpu.bin");
  const Outcome outcome =
      space.shell(fmt::format("{} boostbin-mpi-emulated {} --device cuda", mpirun(2), train));
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_TRUE(space.read("model.bin") == space.read("cpu.bin"));
  EXPECT_TRUE(outcome.output.starts_with(alone.substr(0, alone.find("seconds")))) << outcome;
}

TEST(Ranks, ServeEveryKindOfTraining) {
  const Workspace space;
  space.write("d.csv", check_table(2500));
  space.output_of(
      "train --data d.csv --label amount --ignore flag,kind --rounds 2 --model first.bin");
  for (const char* job :
       {"--label kind --ignore flag,amount --class-weight balanced --weight weight --rounds 4 "
        "--max-leaves 12 --min-leaf-rows 5 --categories target --early-stopping 2 --metric "
        "auc,f1,logloss",
        "--label amount --ignore flag,kind --objective quantile --quantiles 0.2,0.7 --rounds 3 "
        "--early-stopping 2 --calibrate true --categories target --weight weight",
        "--label amount --ignore flag,kind --exposure weight --sampling gradient --subsample 0.3 "
        "--colsample-tree 0.5 --monotone fine:1 --rounds 4",
        "--label flag --ignore kind,amount --offset weight --booster forest --rounds 3",
        "--label kind --ignore flag,amount --class-trees shared --weight weight --rounds 3",
        "--label flag --ignore kind,amount --row-turns 3 --min-leaf-rows 2 --rounds 5",
        "--label flag --ignore kind,amount --subsample 0.4 --refit-leaves true --rounds 3",
        "--init-model first.bin --rounds 3 --early-stopping 2"}) {
    expect_as_alone(space, {3}, std::string("--data d.csv ") + job);
  }
}

TEST(Ranks, ChooseTheSameSettings) {
  const Workspace space;
  space.write("d.csv", check_table(300));
  expect_as_alone(
      space, {2},
      "--data d.csv --label flag --ignore kind,amount --auto --rounds 20 --max-leaves 4");
}

TEST(Ranks, BlendTheSameMembersAndPairs) {
  const Workspace space;
  space.write("d.csv", ratios_csv(500));
  const std::string job = "--data d.csv --label y --ignore late,band --max-bins 32 --eta 0.15";
  EXPECT_THAT(space.run("train " + job).errors, testing::HasSubstr("# member 2"));
  expect_as_alone(space, {3}, job);
}

TEST(Ranks, KeepQueriesWholeAndNumberSparseColumnsAlike) {
  std::string rows;
  for (uint32_t row = 0; row < 2000; ++row) {
    const RandomKey key(row);
    // One query is longer than a rank's share, and later rows bring new columns.
    const uint32_t query = row > 300 && row < 1200 ? 7777 : row / 23;
    rows += fmt::format("{} qid:{} 1:{}", key.below(0, 3), query, key.below(0, 3) + key.unit(1));
    for (uint32_t column = 2; column < 5 + (row / 50); ++column) {
      if (key.below(column, 12) == 0) rows += fmt::format(" {}:{}", column, key.below(99, 4));
    }
    rows += '\n';
  }
  const Workspace space;
  space.write("d.svm", rows);
  expect_as_alone(space, {2, 5},
                  "--data d.svm --rounds 5 --early-stopping 2 --min-child-weight 0.01");
}

TEST(Ranks, CutFilesOnlyBetweenRecords) {
  // Most line ends lie within quotes, and some rows are dropped.
  std::string table = "id,y,w,note,x\r\n";
  for (uint32_t row = 0; row < 400; ++row) {
    const RandomKey key(row);
    const uint32_t note = key.below(0, 4);
    table += fmt::format("{},{},{},\"n{}\r\nsaid \"\"so\"\"\r\nand\r\nmore\r\n\",{}\r\n{}", row,
                         row % 37 == 5 ? "" : std::to_string(note + key.unit(1)), key.below(2, 9),
                         note, key.unit(3), row % 11 == 0 ? "\r\n" : "");
  }
  const Workspace space;
  space.write("d.csv", table);
  expect_as_alone(
      space, {3, 5},
      "--data d.csv d.csv --label y --weight w --bad-rows skip --rounds 3 --subsample 0.5");
}

TEST(Ranks, MergeSketchesThatOverflowOrMustSeeRowsAgain) {
  // `late` repeats one value for the whole of the first rank's share.
  std::string table = "n,y,many,late\n";
  constexpr uint32_t rows = 300'000;
  for (uint32_t row = 0; row < rows; ++row) {
    const RandomKey key(row);
    table += fmt::format("{},{},{},{}\n", row, key.below(0, 9), key.below(0, 99'999),
                         row < 200'000 ? 1 : key.below(2, 999));
  }
  const Workspace space;
  space.write("d.csv", table);
  expect_as_alone(space, {3}, "--data d.csv --label y --rounds 2");
}

TEST(Ranks, AddUpOnceForEachBatchOfNodes) {
  const Workspace space;
  space.write("d.csv", check_table(3000));
  const auto messages = [&](int rounds) {
    const Outcome outcome = train_on(
        space, 2, fmt::format("--data d.csv --label amount --max-depth 4 -v --rounds {}", rounds));
    return std::stoi(outcome.errors.substr(outcome.errors.find("added up ") + 9));
  };
  // A tree has one for its gradients' sizes, and one for each level.
  EXPECT_EQ(messages(9) - messages(7), 2 * (1 + 4));
}

}  // namespace
}  // namespace boostbin
