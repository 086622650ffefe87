#include <cmath>

#include "cli/shop.hpp"

namespace boostbin {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::Pointwise;
using testing::StartsWith;

std::vector<double> sums_of_columns(const std::string& csv, const std::vector<size_t>& columns) {
  std::vector<double> sums(lines_of(csv).size() - 1);
  for (const size_t column : columns) {
    const std::vector<double> values = numbers_in(csv, column);
    for (size_t row = 0; row < sums.size(); ++row) sums[row] += values[row];
  }
  return sums;
}

TEST(Explain, GivesEachColumnItsOwnEffectInAnAdditiveModel) {
  const Shop shop("price", "--rounds 300 --max-depth 1 --learning-rate 1 --l2 0");
  const std::string csv = shop.output_of("explain model.bin", "colour,size\nblue,19\nred,2\n");
  EXPECT_THAT(csv, StartsWith("size,colour,base\n"));
  EXPECT_THAT(numbers_in(csv, 0), Pointwise(DoubleNear(0.1), {3 * (19 - 9.5), 3 * (2 - 9.5)}));
  EXPECT_THAT(numbers_in(csv, 1), Pointwise(DoubleNear(0.1), {20.0, -20.0}));
  EXPECT_THAT(numbers_in(csv, 2), Each(DoubleNear(48.5, 0.01)));
  EXPECT_EQ(shop.output_of("explain model.bin", shop_table(0)), "size,colour,base\n");
}

TEST(Explain, AddsUpToTheMarginInOrderOnAnyThreads) {
  const Shop shop("sold", "--rounds 5");
  const std::string table = shop_table(12'000);
  const std::string csv = shop.output_of("explain model.bin --rounds 4 --threads 1", table);
  const std::string margins = shop.output_of("predict model.bin --rounds 4 --kind margin", table);
  EXPECT_THAT(sums_of_columns(csv, {0, 1, 2}), Pointwise(DoubleNear(1e-12), numbers_in(margins)));
  EXPECT_TRUE(shop.output_of("explain model.bin --rounds 4 --threads 3", table) == csv);
}

TEST(Explain, WritesALineForEachClassOrQuantile) {
  const Shop classes("band");
  const std::string row = "id,size,colour\n007,19,blue\n";
  const std::string csv = classes.output_of("explain model.bin --keep id", row);
  EXPECT_THAT(lines_of(csv),
              testing::ElementsAre("id,class,size,colour,base", StartsWith("007,low,"),
                                   StartsWith("007,mid,"), StartsWith("007,top,")));
  const std::string margins = classes.output_of("predict model.bin --kind margin", row);
  for (size_t output = 0; output < 3; ++output) {
    EXPECT_NEAR(sums_of_columns(csv, {2, 3, 4})[output], numbers_in(margins, output)[0], 1e-12);
  }
  const Shop quantiles("price", "--rounds 3 --objective quantile --quantiles 0.9,0.1");
  EXPECT_THAT(quantiles.output_of("explain model.bin", row),
              StartsWith("quantile,size,colour,base\n0.1,"));
}

TEST(Explain, NamesTheLargestValuesAndSumsTheRest) {
  const Shop shop;
  const std::string rows = "size,colour\n0,green\n10,red\n";
  const std::string all = shop.output_of("explain model.bin", rows);
  const std::string top = shop.output_of("explain model.bin --top 1", rows);
  EXPECT_THAT(lines_of(top), testing::ElementsAre("feature_1,shap_1,rest,base",
                                                  StartsWith("size,-"), StartsWith("colour,-")));
  EXPECT_THAT(numbers_in(top, 1),
              testing::ElementsAre(numbers_in(all, 0)[0], numbers_in(all, 1)[1]));
  EXPECT_THAT(numbers_in(top, 2),
              testing::ElementsAre(numbers_in(all, 1)[0], numbers_in(all, 0)[1]));
  EXPECT_THAT(shop.output_of("explain model.bin --top 9", rows),
              StartsWith("feature_1,shap_1,feature_2,shap_2,rest,base\n"));
  EXPECT_THAT(shop.run("explain model.bin --top 0", rows), is_refusal(2, "--top"));
}

TEST(Explain, ReadsSparseRows) {
  const Workspace folder;
  const std::string rows = "1 1:1\n1 1:1\n9 5:2\n7 1:1 5:2\n";
  folder.output_of("train --rounds 5 --objective squared", rows);
  const std::string csv = folder.output_of("explain model.bin", rows);
  EXPECT_THAT(csv, StartsWith("f1,f5,base\n"));
  EXPECT_THAT(
      sums_of_columns(csv, {0, 1, 2}),
      Pointwise(DoubleNear(1e-12), numbers_in(folder.output_of("predict model.bin", rows))));
}

TEST(Explain, NeverWritesOneNameTwice) {
  const Workspace folder;
  const std::string rows = "base,\"a\"\"b\",=c,y\n5,3,4,1\n5,4,2,1\n7,3,4,9\n7,4,2,9\n";
  folder.output_of("train --label y --rounds 2 --objective squared", rows);
  EXPECT_THAT(folder.output_of("explain model.bin --keep base,y --for-spreadsheet", rows),
              StartsWith("base__,y,base,\"a\"\"b\",'=c,base_\n5,1,-"));
}

}  // namespace
}  // namespace boostbin
