#include <cmath>
#include <sstream>

#include "cli/shop.hpp"

namespace boostbin {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using testing::StartsWith;

TEST(Predict, ScoresRowsInOrderFromFilesAndPipesOnAnyThreads) {
  const Shop shop("price", "--rounds 40 --learning-rate 0.5");
  const std::string table = shop_table(150'000);
  shop.write("many.csv", table);
  const std::string scores = shop.output_of("predict model.bin many.csv --threads 1");
  EXPECT_THAT(scores, StartsWith("prediction\n"));
  const std::vector<double> predicted = numbers_in(scores);
  ASSERT_EQ(predicted.size(), 150'000U);
  const std::vector<double> prices = numbers_in(shop_table(60), 2);
  for (size_t row = 0; row < predicted.size(); ++row) {
    ASSERT_NEAR(predicted[row], prices[row % 60], 0.5) << row;
  }
  EXPECT_TRUE(shop.output_of("predict model.bin --threads 3", table) == scores);
  EXPECT_TRUE(shop.shell("cat model.bin | boostbin predict - many.csv").output == scores);
  EXPECT_EQ(lines_of(shop.output_of("predict model.bin shop.csv - shop.csv", shop_table(1))).size(),
            242U);
  EXPECT_EQ(shop.output_of("predict model.bin", shop_table(0)), "prediction\n");
}

TEST(Predict, ReadsASlowPipeAsItDoesAFile) {
  const Workspace folder;
  folder.output_of("train --label y --objective squared --rounds 9 --eta 1 --l2 0",
                   "x,z,y\n1,1,1\n1000,1,2\n1,9,4\n");
  for (const std::string table : {
           "x;z\n1.234;1\n2;2,5\n",
           "x\tz\n1.234\t1\n2\t2,5\n",
           "x;z\r\n1;1\r\n1,234;1\r\n2;2.5\r\n",
           "x;z\n1;1\n2;2,5\n1.234;1\n",
           "x;z\n1.234.567;1\n900;1\n",
           "x,z\n1,1\n2,\"8,5\"\n\"1,234\",1\n",
       }) {
    folder.write("rows.csv", table);
    const Outcome slow = folder.shell(
        "while IFS= read -r line; do echo \"$line\"; sleep 0.06; done < rows.csv | "
        "boostbin predict model.bin");
    EXPECT_EQ(slow.output, folder.output_of("predict model.bin rows.csv")) << table << slow;
  }
  const Outcome late = folder.shell(
      R"({ printf 'x;z\n1;1\n'; sleep 0.1; printf '1;1\n1.234;1\n'; } | boostbin predict model.bin)");
  EXPECT_EQ(late.status, 1);
  EXPECT_THAT(late.errors, HasSubstr(":4: column 'x': '1.234' may have a decimal point"));
}

TEST(Predict, AnswersARowWhoseMeaningIsSureBeforeTheNextComes) {
  const Shop shop;
  const Outcome outcome = shop.shell(R"(
      coproc boostbin predict model.bin
      echo 'size;colour' >&${COPROC[1]}
      for size in 3 3,5 1.234; do
        echo "$size;red" >&${COPROC[1]}
        [ $size != 3 ] || read -r -t 20 header <&${COPROC[0]}
        read -r -t 20 score <&${COPROC[0]} && echo $score
      done)");
  EXPECT_EQ("prediction\n" + outcome.output,
            shop.output_of("predict model.bin", "size,colour\n3,red\n3.5,red\n1234,red\n"));
}

TEST(Predict, SaysHowToRenameTheColumnsOfAnImportedModel) {
  const Shop shop;
  const std::string rows = "Size (cm),colour\n3,red\n";
  EXPECT_THAT(shop.run("predict model.bin", rows).errors, testing::Not(HasSubstr("import")));
  shop.output_of("export model.bin --to lightgbm --output model.txt");
  shop.output_of("import model.txt --model imported.bin");
  EXPECT_THAT(shop.run("predict imported.bin", rows), is_refusal(1, "import --columns"));
}

TEST(Predict, WritesEachKindForTwoClasses) {
  const Shop shop("sold");
  const std::string rows = "size,colour\n19,blue\n0,red\n";
  const std::vector<double> chances = numbers_in(shop.output_of("predict model.bin", rows));
  const std::vector<double> margins =
      numbers_in(shop.output_of("predict model.bin --kind margin", rows));
  EXPECT_THAT(chances, ElementsAre(testing::Gt(0.9), testing::Lt(0.1)));
  EXPECT_NEAR(chances[0], 1 / (1 + std::exp(-margins.at(0))), 1e-14);
  EXPECT_EQ(shop.output_of("predict model.bin --kind class", rows), "prediction\nyes\nno\n");
}

TEST(Predict, NamesEachClassAndQuantile) {
  const Shop classes("band");
  const std::string rows = "size,colour\n19,blue\n";
  const std::string scores = classes.output_of("predict model.bin", rows);
  EXPECT_THAT(scores, StartsWith("prediction,p_low,p_mid,p_top\ntop,"));
  EXPECT_NEAR(numbers_in(scores, 1)[0] + numbers_in(scores, 2)[0] + numbers_in(scores, 3)[0], 1,
              1e-14);
  EXPECT_THAT(classes.output_of("predict model.bin --kind margin", rows),
              StartsWith("margin_low,margin_mid,margin_top\n"));

  const Shop quantiles("price", "--rounds 3 --objective quantile --quantiles 0.9,0.1");
  EXPECT_THAT(quantiles.output_of("predict model.bin", rows), StartsWith("q_0.1,q_0.9\n"));
  EXPECT_THAT(quantiles.run("predict model.bin --kind class", rows), is_refusal(2, "no classes"));
}

TEST(Predict, UsesTheFirstRoundsAsAShorterModelWould) {
  const Shop longer("band", "--rounds 6");
  const Shop shorter("band", "--rounds 2");
  EXPECT_EQ(longer.output_of("predict model.bin shop.csv --rounds 2"),
            shorter.output_of("predict model.bin shop.csv"));
  EXPECT_EQ(longer.output_of("eval model.bin shop.csv --rounds 2"),
            shorter.output_of("eval model.bin shop.csv"));
  EXPECT_THAT(shorter.run("predict model.bin shop.csv --rounds 3"), is_refusal(2, "has 2 rounds"));

  const Shop forest("price", "--rounds 6 --booster forest");
  EXPECT_THAT(forest.run("eval model.bin shop.csv --rounds 2"), is_refusal(2, "is a forest"));
  EXPECT_EQ(forest.run("eval model.bin shop.csv --rounds 6").status, 0);
  EXPECT_THAT(forest.output_of("report model.bin shop.csv"), HasSubstr("A forest predicts only"));
}

TEST(Predict, SendsARowOnTheShownThresholdToTheShownLeaf) {
  const Workspace folder;
  folder.output_of("train --label y --rounds 1 --objective squared",
                   "x,y\n0.671,1\n0.671,1\n0.9,7\n0.9,7\n");
  const std::string tree = folder.output_of("inspect model.bin --tree 0 --json");
  const auto threshold = static_cast<float>(json_number(tree, "threshold"));
  std::ostringstream rows;
  rows.precision(17);
  rows << "x\n" << threshold << '\n' << std::nextafter(threshold, 1.0F) << '\n';
  EXPECT_EQ(folder.output_of("predict model.bin --kind leaf", rows.str()), "leaf_0\n1\n2\n");
}

TEST(Predict, MatchesColumnsByName) {
  const Shop shop;
  const std::string scores = shop.output_of("predict model.bin", "size,colour\n3,red\n17,blue\n");
  EXPECT_EQ(shop.output_of("predict model.bin", "note,Colour,size\n\"a,b\",red,3\n?!,blue,17\n"),
            scores);
  EXPECT_THAT(shop.run("predict model.bin", "size\n3\n"), is_refusal(1, "colour"));
}

TEST(Predict, CountsGapsAndCategoriesThatTrainingNeverSaw) {
  const Shop shop;
  const Outcome unseen = shop.run("predict model.bin", "size,colour\n3,mauve\n");
  const Outcome gap = shop.run("predict model.bin", "size,colour\n3,\n");
  EXPECT_EQ(numbers_in(unseen.output).size(), 1U);
  EXPECT_EQ(unseen.output, gap.output);
  EXPECT_THAT(unseen.errors, HasSubstr("colour"));
  EXPECT_THAT(gap.errors, HasSubstr("colour"));
  EXPECT_THAT(shop.run("predict model.bin --strict", "size,colour\n3,mauve\n"),
              is_refusal(1, "mauve"));
  EXPECT_EQ(shop.output_of("predict model.bin --missing none", "size,colour\nnone,red\n"),
            shop.output_of("predict model.bin", "size,colour\nNA,red\n"));
}

TEST(Predict, KeepsInfinityWithTheNumbersAndApartFromGaps) {
  const Workspace folder;
  const std::string table = "x,y\n0,0\n1,0\ninf,0\nNaN,5\nNaN,5\n";
  folder.output_of("train --label y --objective squared --rounds 1 --eta 1 --l2 0", table);
  EXPECT_THAT(numbers_in(folder.output_of("predict model.bin", table)),
              Pointwise(DoubleNear(1e-3), std::vector<double>{0, 0, 0, 5, 5}));
  EXPECT_THAT(folder.output_of("inspect model.bin --tree 0 --json"),
              HasSubstr(R"("threshold":"inf","missing":"right")"));
}

TEST(Predict, TakesTheWidthOfSparseRowsFromTheModel) {
  const Workspace folder;
  folder.output_of("train --rounds 5 --objective squared", "1 1:1\n1 1:1\n9 5:2\n9 1:1 5:2\n");
  const std::string scores = folder.output_of("predict model.bin", "0 1:1 5:0\n");
  EXPECT_EQ(folder.output_of("predict model.bin", "0 1:1\n"), scores);
  EXPECT_EQ(folder.output_of("predict model.bin", "0 1:1 900:3\n"), scores);
  EXPECT_NE(folder.output_of("predict model.bin", "0 1:1 5:2\n"), scores);
}

TEST(Predict, CopiesTextAsText) {
  const Workspace folder;
  folder.output_of("train --label y --rounds 9 --min-child-weight 0",
                   "x,y\n5,\"a,\"\"b\"\n5,\"a,\"\"b\"\n7,=1+1\n7,=1+1\n");
  const std::string rows = "x,id\n5,007\n7,\"@two\nlines\"\n";
  EXPECT_EQ(folder.output_of("predict model.bin --keep id,x --kind class", rows),
            "id,x,prediction\n007,5,\"a,\"\"b\"\n\"@two\nlines\",7,=1+1\n");
  EXPECT_EQ(folder.output_of("predict model.bin --keep id --kind class --for-spreadsheet", rows),
            "id,prediction\n007,\"a,\"\"b\"\n\"'@two\nlines\",'=1+1\n");
  EXPECT_THAT(folder.output_of("predict model.bin --keep prediction", "x,prediction\n5,old\n"),
              StartsWith("prediction_,prediction\nold,"));
}

// These files are never made again: they stand for the models that users have saved.
TEST(Predict, StillReadsAModelOfFormatVersionOne) {
  const std::string folder = source_path("tests/model/version-1/");
  EXPECT_EQ(Workspace().output_of("predict '" + folder + "model.bin' '" + folder + "rows.csv'"),
            read_whole_file(folder + "predictions.csv"));
}

TEST(Eval, AgreesWithThePredictionsAndWithTraining) {
  const Shop shop("price", "--rounds 3");
  const std::vector<double> predicted = numbers_in(shop.output_of("predict model.bin shop.csv"));
  const std::vector<double> prices = numbers_in(shop_table(), 2);
  double error = 0;
  for (size_t row = 0; row < prices.size(); ++row)
    error += std::abs(predicted.at(row) - prices[row]);
  const std::string json = shop.output_of("eval model.bin shop.csv --metric mae --json");
  EXPECT_THAT(json, StartsWith(R"({"rows":120,"metrics":{"mae":)"));
  EXPECT_NEAR(json_number(json, "mae"), error / 120, 1e-9);

  const std::string report = shop.output_of("train --data shop.csv --label band --rounds 4 --json");
  EXPECT_EQ(json_number(shop.output_of("eval model.bin --json", shop_table()), "logloss"),
            json_number(report, "logloss"));
}

TEST(Eval, RefusesWhatItCannotMeasure) {
  const Shop shop;
  EXPECT_THAT(shop.run("eval model.bin", "size,colour\n1,red\n"), is_refusal(1, "price"));
  EXPECT_THAT(shop.run("eval model.bin", shop_table(0)), is_refusal(1, "no rows"));
  EXPECT_THAT(shop.run("eval model.bin shop.csv --metric auc"), is_refusal(2, "auc"));
  const std::string holed = "size,colour,price\n1,red,\n2,red,6\n";
  EXPECT_THAT(shop.run("eval model.bin", holed), is_refusal(1, ":2:"));
  EXPECT_EQ(json_number(shop.output_of("eval model.bin --bad-rows skip --json", holed), "rows"), 1);
}

TEST(Inspect, ShowsTheSchemaSettingsAndImportances) {
  const Shop shop("sold", "--rounds 7 --max-depth 1");
  const std::string text = shop.output_of("inspect model.bin");
  for (const char* part :
       {"positive   yes", "colour  category", "max_depth = 1\n", "# Importances"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  const std::string json = shop.output_of("inspect model.bin --json");
  EXPECT_THAT(json, HasSubstr(R"("categories":["blue","green","red"])"));
  EXPECT_EQ(json_number(json, "max_depth"), 1);
  // Seven stumps have seven splits, on the two columns.
  EXPECT_EQ(json_number(json, "count") + json_number(json.substr(json.rfind('{')), "count"), 7);
  EXPECT_THAT(shop.run("inspect model.bin --tree 7"), is_refusal(2, "no tree 7"));
}

TEST(Inspect, ShowsDatesAndShortensLongSetsForGraphviz) {
  const Workspace folder;
  const std::string train = "train --label y --rounds 1 --objective squared";
  folder.output_of(train, "day,y\n2024-02-28,1\n2024-02-28,1\n2024-03-01,9\n2024-03-01,9\n");
  EXPECT_THAT(folder.output_of("inspect model.bin --tree 0"), HasSubstr(" (2024-02-2"));

  std::string rows = "town,y\n";
  for (int row = 0; row < 1200; ++row) {
    rows += "t" + std::to_string(row % 40) + (row % 2 == 0 ? ",1\n" : ",9\n");
  }
  folder.output_of(train, rows);
  EXPECT_THAT(folder.output_of("inspect model.bin --tree 0 --dot"), HasSubstr(", ... 8 more}"));
  EXPECT_THAT(folder.output_of("inspect model.bin --tree 0"), testing::Not(HasSubstr("more")));
}

TEST(Inspect, ShowsAwkwardNamesAsText) {
  const Workspace folder;
  folder.output_of("train --label y --rounds 1 --objective squared",
                   "\"a\"\"&\\\x1b[2J\",y\nu\x07,1\nu\x07,1\nv\x07,9\nv\x07,9\n");
  for (const std::string flags : {"", "--json", "--tree 0", "--tree 0 --json", "--tree 0 --dot"}) {
    const std::string shown = folder.output_of("inspect model.bin " + flags);
    EXPECT_EQ(shown.find_first_of("\x1b\x07"), std::string::npos) << flags;
    EXPECT_THAT(shown, HasSubstr("[2J")) << flags;
  }
  EXPECT_THAT(folder.output_of("inspect model.bin --tree 0 --dot"),
              HasSubstr(R"(label="a\"&amp;\\\\x1b[2J in {)"));
  EXPECT_THAT(folder.output_of("inspect model.bin --json"), HasSubstr(R"("a\"&\\\u001b[2J")"));
}

}  // namespace
}  // namespace boostbin
