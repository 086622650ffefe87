// Calendar parts, words, and numbers that float32 cannot tell apart.

#include <cmath>

#include "cli/derived_tables.hpp"
#include "cli/shop.hpp"

namespace boostbin {
namespace {

using testing::HasSubstr;
using testing::Not;

struct DerivedFeatures : testing::Test {
  void train(const std::string& table, const std::string& flags) const {
    folder.write("t.csv", table);
    folder.output_of("train --data t.csv --label y " + flags);
  }
  [[nodiscard]] double rmse_on(const std::string& table) const {
    return json_number(folder.output_of("eval model.bin --json", table), "rmse");
  }
  [[nodiscard]] std::string description() const {
    return folder.output_of("inspect model.bin --json");
  }

  const Workspace folder;
  const std::string quick = " --rounds 30 --learning-rate 0.4 ";
};

TEST_F(DerivedFeatures, CyclesCarryOverToLaterRowsWithNoSettings) {
  train(demand_table(0, 700), "");
  EXPECT_LT(rmse_on(demand_table(700, 300)), 0.2);
  EXPECT_THAT(description(), testing::AllOf(HasSubstr("hour(when)"), HasSubstr("weekday(when)"),
                                            Not(HasSubstr("month(when)"))));
}

TEST_F(DerivedFeatures, TheLastSecondOfAnHourIsInThatHour) {
  train(demand_table(0, 3000, 601), quick + "--derive calendar");
  EXPECT_LT(
      rmse_on("when,y\n2025-03-04 08:59:59,0\n2025-03-04 09:00:00,10\n2025-03-07 23:59:59,0\n"),
      0.1);
}

TEST_F(DerivedFeatures, TwoDatesGiveTheDaysBetweenThem) {
  std::string table = "ordered,sent,y\n";
  for (int row = 0; row < 600; ++row) {
    const auto date = [](int day) {
      return fmt::format("{:%Y-%m-%d}", fmt::gmtime(std::time_t{86400} * day));
    };
    const int ordered = 15'000 + (row * 37 % 3001);
    table += fmt::format("{},{},{}\n", date(ordered), date(ordered + (row % 9)),
                         row % 9 > 5 ? 7 : row % 2);
  }
  train(table, quick + "--derive calendar");
  EXPECT_THAT(folder.output_of("inspect model.bin --tree 0"),
              HasSubstr("[0] days(ordered, sent) <= 5"));
}

TEST_F(DerivedFeatures, WithRoundsNothingIsDerivedUnlessItIsAskedFor) {
  train(demand_table(0, 300), "--rounds 2");
  EXPECT_THAT(description(), HasSubstr(R"("derived":[])"));
  train(review_table(0, 300, 50), "--rounds 2");
  EXPECT_THAT(description(), Not(HasSubstr(R"("name":"review")")));
  train(review_table(0, 300, 50), "--rounds 2 --text review");
  EXPECT_THAT(description(), HasSubstr("word(review, w7)"));
  EXPECT_THAT(folder.run("train --data t.csv --label y --derive calender"),
              is_refusal(2, "calendar, words"));
}

TEST_F(DerivedFeatures, AMonotoneDateHasNoCycles) {
  train(demand_table(0, 300), quick + "--derive calendar --monotone when:1");
  EXPECT_TRUE(std::ranges::is_sorted(numbers_in(folder.output_of("predict model.bin t.csv"))));
}

TEST_F(DerivedFeatures, TheScoreHearsWordsThatTreesCannot) {
  train(review_table(0, 4000), "--derive words --rounds 40 --max-depth 3 --learning-rate 0.2");
  // The labels' spread is 3.9, and 40 small trees on the flags alone get 3.4.
  const double later = rmse_on(review_table(4000, 1000));
  EXPECT_LT(later, 1.5);
  // Rows' own labels are not in their scores, so training is no more hopeful than new rows bear
  // out.
  const std::string report = folder.output_of(
      "train --data t.csv --label y --derive words --rounds 40 --max-depth 3 --learning-rate 0.2 "
      "--json");
  EXPECT_GT(json_number(report, "rmse"), 0.9 * later);
}

TEST_F(DerivedFeatures, ValidationRowsAreScoredAsPredictScoresThem) {
  folder.write("t.csv", review_table(0, 1500));
  folder.write("v.csv", review_table(1500, 300) + ",s1,0\n?!,s2,1\n");
  const std::string report =
      folder.output_of("train --data t.csv --valid v.csv --label y --text review --json" + quick);
  EXPECT_EQ(json_number(report, "rmse"), rmse_on(folder.read("v.csv")));
}

TEST_F(DerivedFeatures, OneColumnOfTextIsEnoughInAnyScript) {
  std::string table = "note,y\n";
  const std::array<std::string, 7> filler{"今天", "我们", "东西", "快递", "包装", "商家", "价格"};
  for (size_t row = 0; row < 343; ++row) {
    table += filler[row % 7] + filler[row / 7 % 7] + (row % 2 == 0 ? "很好" : "不好") +
             filler[row / 49] + (row % 2 == 0 ? ",yes\n" : ",no\n");
  }
  train(table, "");
  EXPECT_EQ(folder.output_of("predict model.bin --kind class", "note\n质量很好\n质量不好\n"),
            "prediction\nyes\nno\n");
}

TEST_F(DerivedFeatures, ARareWordIsNeverStored) {
  std::string titles = "title,y\n";
  for (int row = 0; row < 900; ++row) {
    titles += fmt::format("grade{} clerk{},{}\n", row % 8, row < 700 ? row % 7 : row, row % 8);
  }
  for (int row = 0; row < 4; ++row) titles += "grade1 zanzibar,1\n";
  titles += "clerk2 grade3,1\n";
  train(titles, quick + "--derive words");
  EXPECT_THAT(folder.read("model.bin"), Not(HasSubstr("clerk2 grade3")));
  EXPECT_THAT(description(),
              testing::AllOf(HasSubstr(R"("grade1 clerk1")"), HasSubstr("word(title, grade1)")));
  EXPECT_THAT(folder.read("model.bin"), Not(HasSubstr("zanzibar")));
  // A title that is new still has its words, so it is no fault.
  EXPECT_NEAR(
      numbers_in(folder.output_of("predict model.bin --strict", "title\ngrade7 cook\n")).at(0), 7,
      0.6);
}

TEST_F(DerivedFeatures, IdentifiersAreNotText) {
  std::string table = "code,customer,x,y\n";
  for (int row = 0; row < 300; ++row)
    table +=
        fmt::format("AB-{}-x{},customer k{},{},{}\n", row % 17, row, row % 60, row % 5, row % 5);
  train(table, "--rounds 2 --derive words");
  EXPECT_THAT(description(), HasSubstr(R"("derived":[])"));
}

TEST_F(DerivedFeatures, ExplanationsCreditTheInputColumns) {
  train(review_table(0, 800, 100), quick + "--text review");
  const std::string rows = review_table(800, 20, 100);
  const std::string shap = folder.output_of("explain model.bin", rows);
  EXPECT_EQ(lines_of(shap).at(0), "review,shop,base");
  const std::vector<double> margins = numbers_in(folder.output_of("predict model.bin", rows));
  for (size_t row = 0; row < margins.size(); ++row) {
    EXPECT_NEAR(numbers_in(shap, 0)[row] + numbers_in(shap, 1)[row] + numbers_in(shap, 2)[row],
                margins[row], 1e-9);
  }
  EXPECT_THAT(folder.output_of("report model.bin t.csv"),
              testing::AllOf(HasSubstr("Words"), HasSubstr(">grösse<")));
}

TEST_F(DerivedFeatures, BytesAreTheSameByEveryRoute) {
  for (const std::string& table : {demand_table(0, 900, 3607), review_table(0, 900, 500)}) {
    folder.write("t.csv", table);
    folder.output_of("bin --data t.csv --label y --output t.bins");
    for (const std::string flags : {" --rounds 4", " --rounds 4 --derive calendar,words"}) {
      const std::string expected =
          folder.output_of("train --data t.csv --label y --threads 1 --model -" + flags);
      for (const char* route :
           {"t.bins", "t.csv --label y --threads 3", "t.csv --label y --memory-limit 200MB"}) {
        EXPECT_EQ(folder.output_of(std::string("train --model - --data ") + route + flags),
                  expected)
            << route << flags;
      }
    }
  }
}

TEST_F(DerivedFeatures, TheLoggedSettingsRepeatTheModelAndItCanBeContinued) {
  folder.write("t.csv", review_table(0, 300, 60));
  const Outcome outcome = folder.shell(
      "boostbin train --data t.csv --label y 2>&1 | grep -E '^[a-z0-9_]+ = ' > chosen.toml");
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(folder.output_of("train chosen.toml --data t.csv --model -"), folder.read("model.bin"));
  folder.write("more.csv", review_table(300, 900, 60));
  const double before = rmse_on(review_table(2000, 300, 60));
  folder.output_of(
      "train --data more.csv --init-model model.bin --model more.bin --rounds 30 --max-depth 2");
  EXPECT_LT(
      json_number(folder.output_of("eval more.bin --json", review_table(2000, 300, 60)), "rmse"),
      before);
}

TEST_F(DerivedFeatures, NumbersThatFloat32JoinsAreKeptApart) {
  const std::vector<std::pair<double, double>> starts_and_steps{
      {1'760'000'000, 1}, {-9e14, 1}, {1e-200, 1e-201}, {1e100, 1e98}, {40.7, 1e-9}};
  for (const auto& [start, step] : starts_and_steps) {
    std::string table = "x,y\n";
    std::string sparse;
    for (int row = 0; row < 600; ++row) {
      const int place = row * 7 % 120;
      table += fmt::format("{},{}\n", start + (place * step), place < 61 ? place % 2 : 10);
      sparse += fmt::format("{} 3:{}\n", place < 61 ? place % 2 : 10, start + (place * step));
    }
    train(table, quick);
    EXPECT_LT(rmse_on(table), 0.3) << start;
    const double threshold =
        json_number(folder.output_of("inspect model.bin --tree 0 --json"), "threshold");
    EXPECT_TRUE(threshold >= start + (60 * step) && threshold < start + (61 * step)) << start;
    folder.output_of("train" + quick, sparse + "5\n");
    EXPECT_LT(rmse_on(sparse), 0.3) << start;
  }
}

TEST_F(DerivedFeatures, OrdinaryPreciseNumbersStayFloat32) {
  std::string table = "x,sum,y\n";
  const RandomKey key(3);
  for (uint32_t row = 0; row < 20'000; ++row) {
    table += fmt::format("{},{},{}\n", 1 + (key.bits(row) * 0x1p-40),
                         row % 2 == 0 ? 0.3 : 0.1 + 0.2, row % 3);
  }
  train(table, "--rounds 1");
  EXPECT_THAT(folder.read("model.bin"), Not(HasSubstr("EDGE")));
}

}  // namespace
}  // namespace boostbin
