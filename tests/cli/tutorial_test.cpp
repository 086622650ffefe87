#include "cli/shop.hpp"

namespace boostbin {
namespace {

TEST(Tutorial, ItsCommandsRunAndTheExportAgrees) {
  std::string script = "set -e\n";
  bool in_block = false;
  for (const std::string& line : lines_of(read_whole_file(source_path("docs/tutorial.md")))) {
    if (line.starts_with("```")) {
      in_block = line == "```sh";
    } else if (in_block) {
      script += line + '\n';
    }
  }

  // The first rows go the same way as the whole files, in far less time.
  const Workspace folder;
  for (const char* name : {"data/flights-train.csv", "data/flights-test.csv"}) {
    const std::string table = read_whole_file(source_path(name));
    folder.write(name, table.substr(0, table.find('\n', 12'000) + 1));
  }
  const Outcome outcome = folder.shell(script);
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(folder.read("work/report.html"), testing::HasSubstr("<svg"));

  // The C program's chance comes just before what `predict` writes.
  const std::vector<std::string> lines = lines_of(outcome.output);
  const auto header = std::ranges::find(lines, "prediction");
  ASSERT_NE(header, lines.end());
  EXPECT_NEAR(std::stod(header[-1]), std::stod(header[1]), 1e-9);

  // A refund at night is slower for both reasons.
  const std::string reasons = outcome.output.substr(outcome.output.rfind("opened,message,base"));
  EXPECT_GT(numbers_in(reasons, 0).at(0), 1);
  EXPECT_GT(numbers_in(reasons, 1).at(0), 2);
}

}  // namespace
}  // namespace boostbin
