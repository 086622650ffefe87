// Units and dates, through every command that stores or reads a schema.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>
#include <string_view>

#include "support/command.hpp"

namespace boostbin {
namespace {

/// The same sales, written plainly and as a report would.
class Notations : public testing::Test {
 protected:
  Notations() {
    work_.write("plain.csv", sales("{0},2024-{1:02}-{2:02},{3},{4}\n"));
    work_.write("report.csv", sales("{0} km,{1}/{2}/2024,{3} days,${4}\n"));
  }

  static std::string sales(std::string_view pattern) {
    std::string file = "distance,sold,span,y\n";
    for (int row = 0; row < 200; ++row) {
      const int distance = row * 37 % 41;
      const int month = (row % 12) + 1;
      file += fmt::format(fmt::runtime(pattern), distance, month, (row * 5 % 28) + 1, (row % 3) + 1,
                          distance + (10 * month) + 0.5);
    }
    return file;
  }

  /// Trains, and scores `data`.
  std::string scores(const std::string& flags, const std::string& data) const {
    work_.output_of("train --threads 1 --rounds 5 " + flags);
    return work_.output_of("predict model.bin " + data);
  }

  Workspace work_;
};

TEST_F(Notations, GiveThePlainTablesPredictions) {
  const std::string roles = " --label y --exposure span";
  const std::string expected = scores("--data plain.csv" + roles, "plain.csv");
  EXPECT_EQ(scores("--data report.csv --valid report.csv" + roles, "report.csv"), expected);
  EXPECT_EQ(work_.output_of("predict model.bin plain.csv"), expected);
  EXPECT_EQ(work_.output_of("eval model.bin report.csv"),
            work_.output_of("eval model.bin plain.csv"));

  work_.output_of("bin --data report.csv --output report.bins" + roles);
  EXPECT_EQ(scores("--data report.bins --valid report.csv", "report.csv"), expected);
  work_.shell("cp model.bin first.bin");
  EXPECT_EQ(scores("--init-model first.bin --data report.csv", "report.csv"),
            scores("--init-model first.bin --data plain.csv", "plain.csv"));
  EXPECT_EQ(scores("--data plain.csv --data report.csv" + roles, "report.csv"),
            scores("--data plain.csv --data plain.csv" + roles, "plain.csv"));
  EXPECT_EQ(work_.output_of("cv --data report.csv --label y --time sold --rounds 2"),
            work_.output_of("cv --data plain.csv --label y --time sold --rounds 2"));
}

TEST_F(Notations, AreShownByInspect) {
  work_.output_of("train --rounds 1 --data report.csv --label y");
  EXPECT_THAT(work_.output_of("inspect model.bin --json"),
              testing::AllOf(testing::HasSubstr(R"("km")"), testing::HasSubstr("%m/%d/%Y")));
}

TEST_F(Notations, SurviveAnExport) {
  work_.output_of("train --data report.csv --label y --rounds 5");
  const std::string export_and_import =
      "boostbin export model.bin --to lightgbm --output model.txt && boostbin import model.txt "
      "--model back.bin";
  ASSERT_EQ(work_.shell(export_and_import).status, 0);
  EXPECT_EQ(work_.output_of("eval back.bin report.csv"),
            work_.output_of("eval back.bin plain.csv"));
}

TEST_F(Notations, YieldToADateFormatGivenForScoring) {
  const std::string expected = scores("--data report.csv --label y", "plain.csv");
  work_.write("other.csv", sales("{0},{2}/{1}/2024,{3},{4}\n"));
  EXPECT_EQ(work_.run("predict model.bin other.csv").status, 1);
  EXPECT_EQ(work_.output_of("predict model.bin other.csv --date-format %d/%m/%Y"), expected);
  EXPECT_EQ(work_.run("predict model.bin other.csv --date-format '%d/%m/%Y %Z'").status, 2);
}

TEST_F(Notations, KeepTheWidthOfATableWithoutAHeader) {
  work_.shell("seq 60 | awk '{print $1 % 7 \",\" $1 % 5 \",\" $1}' > bare.csv");
  EXPECT_EQ(lines_of(scores("--data bare.csv --label c2", "bare.csv")).size(), 61);
  EXPECT_THAT(work_.run("predict model.bin", "9,1,2,3\n").errors,
              testing::HasSubstr("there are 4 columns and no header"));
}

}  // namespace
}  // namespace boostbin
