// No loss of data: outputs, signals, limits and damaged models.

#include "cli/shop.hpp"

namespace boostbin {
namespace {

using testing::ElementsAre;

constexpr const char* retrain = "boostbin train --data shop.csv --label price --rounds 40 --quiet";

TEST(Safety, AFileSizeLimitLeavesTheOldFiles) {
  const Shop shop;
  const std::string model = shop.read("model.bin");
  shop.write("out.csv", "old");
  EXPECT_THAT(shop.shell(std::string("ulimit -f 1; ") + retrain), is_refusal(1, "ulimit -f"));
  EXPECT_THAT(shop.shell("ulimit -f 1; boostbin predict model.bin shop.csv --output out.csv"),
              is_refusal(1, "out.csv: cannot write"));
  EXPECT_TRUE(shop.read("model.bin") == model);
  EXPECT_EQ(shop.read("out.csv"), "old");
  EXPECT_THAT(shop.files(), ElementsAre("model.bin", "out.csv", "shop.csv"));
}

TEST(Safety, AFullDiskIsAnError) {
  const Shop shop;
  for (const char* command :
       {"predict model.bin shop.csv", "eval model.bin shop.csv", "inspect model.bin"}) {
    EXPECT_THAT(shop.run(command + std::string(" > /dev/full")), is_refusal(1, "No space"))
        << command;
  }
}

TEST(Safety, ALateBadRowLeavesTheOldOutput) {
  const Shop shop;
  shop.write("out.csv", "old");
  EXPECT_THAT(shop.run("predict model.bin -o out.csv", shop_table(100'000) + "big,red,1,no,low\n"),
              is_refusal(1, ":100002:"));
  EXPECT_EQ(shop.read("out.csv"), "old");
  EXPECT_THAT(shop.files(), ElementsAre("model.bin", "out.csv", "shop.csv"));
}

TEST(Safety, ASignalLeavesTheOldOutputAndNoOtherFile) {
  const Shop shop;
  shop.write("out.csv", "old");
  // Opening the pipe waits for boostbin to open it too, which it does after its output.
  const Outcome outcome = shop.shell(R"(
    mkfifo rows
    for signal in INT TERM KILL; do
      boostbin predict model.bin rows --output out.csv &
      exec 3> rows; kill -$signal $!; wait $!; echo $?; exec 3>&-
    done)");
  EXPECT_EQ(outcome.output, "130\n143\n137\n");
  EXPECT_EQ(shop.read("out.csv"), "old");
  EXPECT_THAT(shop.files(), ElementsAre("model.bin", "out.csv", "rows", "shop.csv"));
}

TEST(Safety, AnOutputThatIsAnInputIsRefused) {
  const Shop shop;
  const std::string model = shop.read("model.bin");
  shop.write("c.toml", "data = 'shop.csv'\nlabel = 'price'\n");
  for (const char* arguments : {
           "predict model.bin shop.csv --output ./shop.csv",
           "predict model.bin shop.csv --output model.bin",
           "predict model.bin --output shop.csv < shop.csv",
           "predict model.bin shop.csv >> shop.csv",
           "eval model.bin shop.csv --output shop.csv",
           "inspect model.bin --output model.bin",
           "train c.toml --model shop.csv",
           "train c.toml --model c.toml",
           "train c.toml --checkpoint c.toml",
       }) {
    EXPECT_THAT(shop.run(arguments), is_refusal(2, "overwrite an input")) << arguments;
  }
  EXPECT_EQ(shop.read("shop.csv"), shop_table());
  EXPECT_TRUE(shop.read("model.bin") == model);
}

TEST(Safety, PipesAndOpenFilesAreWrittenInPlace) {
  const Shop shop;
  const std::string scores = shop.output_of("predict model.bin shop.csv");
  EXPECT_EQ(shop.shell("echo first; boostbin predict model.bin shop.csv -o /dev/stdout").output,
            "first\n" + scores);
  EXPECT_EQ(
      shop.shell("mkfifo p; boostbin predict model.bin shop.csv -o p & cat p; test -p p && echo ok")
          .output,
      scores + "ok\n");
}

TEST(Safety, AClosedPipeEndsPredictionQuietlyButNotTraining) {
  const Shop shop;
  const Outcome outcome = shop.shell(
      "boostbin predict model.bin <(echo size,colour; yes 3,red 2> yes.log) | head -n 1");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.output + outcome.errors, "prediction\n");
  // The table arrives only once the reader of the log has gone.
  EXPECT_EQ(shop.shell("mkfifo rows; boostbin train --data rows --label price --rounds 2 --model m "
                       "2>&1 | { exec <&-; cat shop.csv > rows; }")
                .status,
            0);
  EXPECT_TRUE(shop.exists("m"));
}

TEST(Safety, EveryCommandRefusesADamagedModel) {
  const Shop shop;
  std::string model = shop.read("model.bin");
  shop.write("half.bin", model.substr(0, model.size() / 2));
  model[model.size() / 2] ^= 4;
  shop.write("flipped.bin", model);
  shop.write("empty.bin", "");
  for (const std::string command : {"predict ", "eval ", "inspect "}) {
    for (const std::string path :
         {"half.bin", "flipped.bin", "empty.bin", "shop.csv", "gone.bin", "."}) {
      const Outcome outcome = shop.run(command + path, shop_table());
      EXPECT_THAT(outcome, is_refusal(1, path + ": ")) << command;
      EXPECT_LE(lines_of(outcome.errors).size(), 2U);
    }
  }
}

// AddressSanitizer cannot start under a limit on address space.
#ifndef __SANITIZE_ADDRESS__
TEST(Safety, RunningOutOfMemoryIsStatusThreeWithARemedy) {
  const Workspace folder;
  EXPECT_THAT(folder.shell("ulimit -v 100000; boostbin inspect <(echo BOOSTBIN; yes 2> yes.log)"),
              is_refusal(3, "not enough memory\n  "));
}
#endif

}  // namespace
}  // namespace boostbin
