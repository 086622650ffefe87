#include <gmock/gmock.h>

#include "cluster/ranks.hpp"
#include "support/dependent_rows.hpp"

namespace boostbin {
namespace {

TEST(Ranks, FindTheSameUnitsAndTimes) {
  const Workspace space;
  for (const std::string& table : {risks_csv(200, 2), customers_csv(150, 4), hours_csv(600)}) {
    space.write("d.csv", table);
    expect_as_alone(space, {3}, "--data d.csv --label y --learning-rate 0.3 --categories target");
    EXPECT_THAT(space.output_of("inspect together.bin"),
                testing::ContainsRegex("(fold_by|time) = "));
  }
}

TEST(Ranks, FoldByUnitsAndTimesWithNoRowsOfTheirOwn) {
  const Workspace space;
  space.write("d.csv", hours_csv(400));
  space.shell("gzip < d.csv > d.csv.gz");
  for (const std::string key : {"--fold-by clock", "--time when", "--in-order"}) {
    expect_as_alone(space, {3},
                    "--data d.csv.gz d.csv.gz --label y --rounds 4 --early-stopping 2 "
                    "--categories target --objective quantile --calibrate " +
                        key);
  }
}

}  // namespace
}  // namespace boostbin
