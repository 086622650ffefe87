// What a person at a terminal sees: the progress bar, and completion in the real shells.

#include "cli/shop.hpp"

namespace boostbin {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

/// All that `command` puts on a terminal at which `typed` is typed.
std::string screen_of(const Workspace& folder, const std::string& command,
                      const std::string& typed = {}) {
  const Outcome outcome = folder.shell(
      "HOME=$PWD SHELL=bash TERM=vt100 timeout 60 script -qec '" + command + "' /dev/null", typed);
  EXPECT_EQ(outcome.status, 0) << outcome;
  return outcome.output;
}

constexpr const char* shop_training = "train --data shop.csv --label price --rounds 40";

TEST(Progress, ATerminalGetsABarWithTimeLeftAndTheMetric) {
  const Shop shop;
  const std::string train = std::string("boostbin ") + shop_training;
  const std::string screen = screen_of(shop, train);
  EXPECT_THAT(screen, ContainsRegex("\r\\[[# ]+] [0-9:]+ left  round 1/40  train rmse [0-9]"));
  EXPECT_THAT(screen, HasSubstr("  \rfinal")) << "the bar is erased before the next line";
  EXPECT_THAT(screen, Not(HasSubstr("\nround")));
  EXPECT_THAT(screen_of(shop, train + " --valid shop.csv"), HasSubstr("left  round 1/40  valid"));
  EXPECT_THAT(screen_of(shop, "stty cols 30; " + train), ContainsRegex("\r\\[[^\r]{28}\r"));
  EXPECT_EQ(screen_of(shop, train + " --quiet"), "");
  EXPECT_THAT(screen_of(shop, "TERM=dumb " + train), HasSubstr("\nround 40/40"));
}

TEST(Progress, AFileGetsAFewPlainLines) {
  const std::string log = Shop().run(shop_training).errors;
  EXPECT_THAT(log, Not(HasSubstr("\r")));
  EXPECT_THAT(lines_of(log), testing::Contains(testing::StartsWith("round ")).Times(10));
}

/// What is typed before a tab, and the arguments that it becomes.
const std::pair<std::string, std::string> completed_lines[] = {
    {"tra", "train"},
    {"--quiet ins", "--quiet inspect"},
    {"train --colsample-n", "train --colsample-node"},
    {"train --objective poi", "train --objective poisson"},
    {"train --objective=twe", "train --objective=tweedie"},
    {"train --delimiter semi", "train --delimiter semicolon"},
    {"train --data sho", "train --data shop.csv"},
    {"train --rounds sho", "train --rounds sho"},
    {"predict mod", "predict model.bin"},
    {"predict model.bin --kind mar", "predict model.bin --kind margin"},
    {"predict model.bin --colsample-n", "predict model.bin --colsample-n"},
    {"eval model.bin -o sho", "eval model.bin -o shop.csv"},
    {"completions fi", "completions fish"}};

TEST(Completions, WorkAtThePromptsOfBashAndZsh) {
  const std::pair<const char*, const char*> shells[] = {
      {"bash --norc -i", "source <(boostbin completions bash)"},
      {"zsh -f -i", "autoload compinit; compinit -uD; source <(boostbin completions zsh)"},
      {"zsh -f -i",
       "boostbin completions zsh >_boostbin; fpath+=($PWD); autoload compinit; compinit -uD"}};
  for (const auto& [shell, installation] : shells) {
    const Shop shop;
    std::string typed = std::string(installation) + "\nboostbin() { echo \"$*\" >>got; }\n";
    std::string expected;
    for (const auto& [start, whole] : completed_lines) {
      typed += "boostbin " + start + "\t\n";
      expected += whole + '\n';
    }
    const std::string screen = screen_of(shop, shell, typed + "exit\n");
    EXPECT_EQ(shop.read("got"), expected) << screen;
  }
}

TEST(Completions, WorkInFish) {
  const Shop shop;
  std::string script = "boostbin completions fish | source\n";
  std::string expected;
  for (const auto& [start, whole] : completed_lines) {
    script += "echo (complete -C 'boostbin " + start + "' | string split -f1 \\t)\n";
    expected += (start == whole ? "" : whole.substr(whole.rfind(' ') + 1)) + '\n';
  }
  const Outcome outcome = shop.shell("HOME=$PWD/.. fish --no-config", script);
  EXPECT_EQ(outcome.output, expected);
  EXPECT_EQ(outcome.errors, "");
}

TEST(Completions, AnotherShellIsRefused) {
  EXPECT_THAT(Workspace().run("completions csh"), is_refusal(2, "bash, zsh, fish"));
}

}  // namespace
}  // namespace boostbin
