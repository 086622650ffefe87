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

  // The last lines are the C program's chance, and then what `predict` writes.
  const std::vector<std::string> lines = lines_of(outcome.output);
  EXPECT_NEAR(std::stod(lines.at(lines.size() - 3)), std::stod(lines.back()), 1e-9);
}

}  // namespace
}  // namespace boostbin
