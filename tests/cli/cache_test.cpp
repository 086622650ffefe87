#include <fmt/core.h>
#include <gmock/gmock.h>
#include <xxhash.h>

#include <cstring>
#include <random>
#include <string>

#include "cli/shop.hpp"
#include "storage/container.hpp"

namespace boostbin {
namespace {

using testing::HasSubstr;

/// Every role, gaps, categories and dates. The rows of the first query all have the weight 0.
std::string stall_table(int rows, uint32_t seed) {
  std::mt19937 random(seed);
  std::string table = "x,z,town,day,code,amount,change,sold,band,w,q,base,span,seen\n";
  for (int row = 0; row < rows; ++row) {
    const auto x = static_cast<int>(random() % 1000);
    const auto town = static_cast<int>(random() % 40);
    const int amount = (x / 100) + (town % 5) + static_cast<int>(random() % 3);
    table += fmt::format("{},{},t{},2024-03-{:02},{},{},{},{},{},{},q{},{},{},{}\n", x,
                         row % 7 == 0 ? "NA" : std::to_string(random() % 9), town, 1 + (row % 28),
                         row % 5, amount, amount - 6, amount > 7 ? "yes" : "no", "abc"[amount / 6],
                         row < 10 ? 0 : 1 + (row / 10 % 3), row / 10, (row % 4) / 8.0,
                         1 + (row % 3), row % 4 == 0 ? 0 : 1);
  }
  return table;
}

std::string stall_libsvm(int rows, bool has_queries) {
  std::mt19937 random(3);
  std::string table;
  for (int row = 0; row < rows; ++row) {
    const auto rare = 1 + (random() % 40);
    table += fmt::format("{}{} 0:{} {}:{}\n", rare % 3,
                         has_queries ? fmt::format(" qid:{}", row / 10) : "", random() % 50, rare,
                         1 + (random() % 5));
  }
  return table;
}

struct Stall : Workspace {
  Stall() {
    write("t.csv", stall_table(400, 1));
    write("v.csv", stall_table(100, 2));
  }

  void bin(const std::string& flags, const std::string& table = "t.csv") const {
    EXPECT_EQ(output_of("bin --output d.bins --data " + table + ' ' + flags), "");
  }
  [[nodiscard]] std::string model_from(const std::string& data, const std::string& flags) const {
    return output_of("train --model - --data " + data + ' ' + flags);
  }
  /// The cache gives the table's model, whether the keys that made it are repeated or left out.
  void expect_same_model(const std::string& reading, const std::string& training,
                         const std::string& table = "t.csv") const {
    SCOPED_TRACE(reading + ' ' + training);
    bin(reading, table);
    const std::string plain = model_from(table, reading + ' ' + training);
    EXPECT_TRUE(model_from("d.bins", training) == plain);
    EXPECT_TRUE(model_from("d.bins", reading + ' ' + training) == plain);
  }
  [[nodiscard]] Outcome train_on_cache(const std::string& flags = "") const {
    return run("train --data d.bins --rounds 2 " + flags);
  }
};

TEST(Cache, GivesTheModelOfItsTable) {
  const Stall stall;
  stall.expect_same_model("--label sold --ignore amount,change,band --positive no",
                          "--rounds 8 --subsample 0.6 --colsample-node 0.5 --seed 4");
  stall.expect_same_model("--label band --ignore amount,change --weight w --max-bins 16",
                          "--rounds 5 --categories target --class-weight balanced");
  stall.expect_same_model("--label amount --ignore change --max-bins 1000 --categorical code",
                          "--rounds 200 --valid v.csv --early-stopping 3 --learning-rate 0.5");
  stall.expect_same_model("--label sold --ignore amount,change,band --missing NA,t3", "--auto");
  stall.expect_same_model("--label amount --group q --weight w", "--rounds 5 --valid v.csv");
  stall.expect_same_model("--label amount --exposure span --offset base", "--rounds 5");
  stall.expect_same_model("--label amount --event seen", "--rounds 5 --sampling gradient");
  stall.expect_same_model("--label amount --objective gamma --bad-rows skip", "--rounds 5");
}

TEST(Cache, KeepsTheKeyOfItsObjectiveUnlessAnotherIsGiven) {
  const Stall stall;
  for (const std::string objective :
       {"huber --huber-delta 0.1", "tweedie --tweedie-power 1.2", "quantile --quantiles 0.1,0.9"}) {
    stall.expect_same_model("--label amount --objective " + objective, "--rounds 2");
  }
  for (const std::string other : {"quantile --quantiles 0.3", "squared"}) {
    const std::string flags = "--label amount --rounds 2 --objective " + other;
    EXPECT_TRUE(stall.model_from("d.bins", flags) == stall.model_from("t.csv", flags)) << other;
  }
}

TEST(Cache, GivesTheModelOfLibsvmRows) {
  const Stall stall;
  stall.write("plain.svm", stall_libsvm(600, false));
  stall.write("ranked.svm", stall_libsvm(600, true));
  stall.expect_same_model("--objective multiclass", "--rounds 5 --valid ranked.svm", "plain.svm");
  stall.expect_same_model("--absent missing --ignore f2", "--rounds 5", "ranked.svm");
}

TEST(Cache, ServesAConfigInWhichOnlyDataChanges) {
  const Stall stall;
  stall.write("run.toml",
              "data = 't.csv'\nvalid = 'v.csv'\nformat = 'csv'\ndelimiter = ','\nlabel = 'Amount'\n"
              "objective = 'quantile'\nquantiles = [0.2, 0.8]\nignore = ['change']\nrounds = 4\n");
  stall.output_of("bin run.toml -o d.bins");
  EXPECT_TRUE(stall.model_from("d.bins", "run.toml") == stall.model_from("t.csv", "run.toml"));
  EXPECT_FALSE(stall.exists("model.bin"));
}

TEST(Cache, TakesOtherKeysThatReadTheTableAlike) {
  const Stall stall;
  const auto expect_alike = [&](const std::string& flags) {
    EXPECT_TRUE(stall.model_from("d.bins", flags + " --rounds 3") ==
                stall.model_from("t.csv", flags + " --rounds 3"))
        << flags;
  };
  stall.bin("--label amount --group q --ignore change,sold --missing NA,none");
  for (const char* objective : {"squared", "absolute", "huber", "quantile", "poisson", "tweedie"}) {
    expect_alike(std::string("--label AMOUNT --group q --ignore Sold,change --missing none,NA "
                             "--categorical town --numeric x,day --objective ") +
                 objective);
  }
  stall.bin("--label sold");
  expect_alike("--label sold --positive yes");
  expect_alike("--label sold --objective multiclass");
}

TEST(Cache, ServesCrossValidationAndTuning) {
  const Stall stall;
  const std::string reading = " --label sold --ignore amount,change,band --max-bins 32";
  stall.bin(reading);
  for (const std::string cv :
       {"cv --rounds 5 --json --predictions - -o m.json", "cv --rounds 5 --folds 3 --in-order"}) {
    EXPECT_EQ(stall.output_of(cv + " --data d.bins"),
              stall.output_of(fmt::format("{} --data t.csv{}", cv, reading)));
  }
  const std::string tune = "tune --trials 4 --folds 2 --rounds 5";
  const std::string cached = stall.output_of(tune + " --data d.bins");
  const std::string plain = stall.output_of(tune + " --data t.csv" + reading);
  const std::string model = stall.output_of("train - --model -", plain);
  EXPECT_THAT(cached, HasSubstr("d.bins"));
  EXPECT_TRUE(stall.output_of("train - --model -", cached) == model);
  EXPECT_TRUE(stall.output_of("train - --model - --data d.bins", plain) == model);
}

TEST(Cache, ResumesACheckpointOfItsTable) {
  const Stall stall;
  stall.write("plain.svm", stall_libsvm(600, false));
  stall.bin("", "plain.svm");
  const std::string flags = "--rounds 5 --checkpoint run.ckpt --checkpoint-every 2";
  const std::string plain = stall.model_from("plain.svm", flags);
  ASSERT_TRUE(stall.exists("run.ckpt"));
  EXPECT_TRUE(stall.model_from("d.bins", flags + " --resume") == plain);
}

TEST(Cache, RefusesAKeyThatContradictsIt) {
  const Stall stall;
  stall.bin("--label sold --weight w --ignore band --categorical code --max-bins 64");
  const auto expect_refused = [&](const char* flags, const char* given, const char* made) {
    EXPECT_THAT(
        stall.train_on_cache(flags),
        is_refusal(2, fmt::format("d.bins: {} contradicts the bin cache, which was made with {}",
                                  given, made)));
  };
  expect_refused("--max-bins 256", "max_bins = 256", "max_bins = 64");
  expect_refused("--label amount", R"(label = "amount")", R"(label = "sold")");
  expect_refused("--weight span", R"(weight = "span")", R"(weight = "w")");
  expect_refused("--weight ''", R"(weight = "")", R"(weight = "w")");
  expect_refused("--group q", R"(group = "q")", R"(group = "")");
  expect_refused("--offset base", R"(offset = "base")", R"(offset = "")");
  expect_refused("--exposure span", R"(exposure = "span")", R"(exposure = "")");
  expect_refused("--event seen", R"(event = "seen")", R"(event = "")");
  expect_refused("--positive no", R"(positive = "no")", R"(positive = "")");
  expect_refused("--ignore band,x", R"(ignore = ["band", "x"])", R"(ignore = ["band"])");
  expect_refused("--categorical town", R"(categorical = ["town"])", R"(categorical = ["code"])");
  expect_refused("--numeric town", R"(numeric = ["town"])", "numeric = []");
  expect_refused("--missing NA", R"(missing = ["NA"])", R"(missing = ["", "NA")");
  expect_refused("--absent missing", R"(absent = "missing")", R"(absent = "zero")");
  expect_refused("--date-format %d/%m/%Y", R"(date_format = "%d/%m/%Y")", R"(date_format = "")");
  expect_refused("--objective squared", R"(objective = "squared")", R"(objective = "binary")");
  EXPECT_THAT(stall.train_on_cache("--max-bins 8").errors, HasSubstr("leave max_bins out, or"));
  EXPECT_FALSE(stall.exists("model.bin"));
}

TEST(Cache, RefusesAnObjectiveThatItsLabelsCannotServe) {
  const Stall stall;
  const auto expect_refused = [&](const char* made, const std::string& objective, const char* why) {
    stall.bin(made);
    EXPECT_THAT(stall.train_on_cache("--objective " + objective),
                testing::AllOf(is_refusal(2, "objective = \"" + objective), is_refusal(2, why)));
  };
  expect_refused("--label amount", "multiclass", "its labels are numbers");
  expect_refused("--label seen", "poisson", "its labels are classes");
  expect_refused("--label band", "binary", "it has 3 classes");
  expect_refused("--label amount", "lambdarank", "it has no queries");
  expect_refused("--label change", "poisson", "which is too low");
  expect_refused("--label code", "gamma", "it holds the label 0");
  expect_refused("--label change --objective poisson --bad-rows skip", "squared", "skipped");
  expect_refused("--label amount --event seen", "squared", "event applies only to");
  expect_refused("--label amount --exposure span", "huber", "exposure does not apply");
  expect_refused("--label sold --positive no", "multiclass", "positive applies only to");
}

TEST(Cache, IsRefusedByNameWhereItCannotServe) {
  const Stall stall;
  stall.bin("--label amount");
  stall.output_of("train --data d.bins --rounds 2");
  EXPECT_THAT(stall.train_on_cache("--valid d.bins"),
              is_refusal(2, "--valid cannot be a bin cache"));
  EXPECT_THAT(stall.train_on_cache("--data t.csv"), is_refusal(2, "cache cannot be stacked"));
  EXPECT_THAT(stall.train_on_cache("--init-model model.bin --model more.bin"),
              is_refusal(2, "init_model needs the cells"));
  EXPECT_THAT(stall.run("cv --data d.bins --fold-by town"), is_refusal(2, "--fold-by needs"));
  EXPECT_THAT(stall.run("tune --data d.bins --time day"), is_refusal(2, "--time needs"));
  EXPECT_THAT(stall.run("cv --data d.bins --predictions p.csv --keep x"),
              is_refusal(2, "--keep needs"));
  EXPECT_THAT(stall.run("train d.bins"), is_refusal(2, "--data d.bins"));
  EXPECT_THAT(stall.run("bin --data t.csv --init-model model.bin -o e.bins"),
              is_refusal(2, "init_model"));
  for (const char* script :
       {"boostbin predict model.bin d.bins", "boostbin eval model.bin d.bins",
        "boostbin explain model.bin d.bins", "boostbin bin --data d.bins -o e.bins",
        "cat d.bins | boostbin train", "gzip -k d.bins && boostbin train --data d.bins.gz"}) {
    EXPECT_THAT(stall.shell(script), is_refusal(1, "this is a bin cache")) << script;
  }
}

TEST(Cache, NeverReplacesAnInputAndKeepsTheOldFileOnFailure) {
  const Stall stall;
  stall.write("run.toml", "data = 't.csv'\nvalid = 'v.csv'\nlabel = 'amount'\n");
  for (const std::string input : {"t.csv", "v.csv", "run.toml"}) {
    const std::string before = stall.read(input);
    EXPECT_THAT(stall.run("bin run.toml -o ./" + input), is_refusal(2, input));
    EXPECT_EQ(stall.read(input), before);
  }
  EXPECT_THAT(stall.run("bin run.toml"), is_refusal(2, "--output"));
  stall.write("d.bins", "old");
  EXPECT_EQ(stall.shell("ulimit -f 4; boostbin bin run.toml -o d.bins").status, 1);
  EXPECT_EQ(stall.read("d.bins"), "old");
  EXPECT_THAT(stall.files(), testing::ElementsAre("d.bins", "run.toml", "t.csv", "v.csv"));
}

TEST(Cache, HasTheSameBytesAtAnyThreadCountOverSeveralPages) {
  const Stall stall;
  stall.write("long.svm", stall_libsvm(120'001, true));
  stall.bin("--threads 3", "long.svm");
  const std::string bytes = stall.read("d.bins");
  EXPECT_GT(bytes.size(), 2 << 20);
  EXPECT_TRUE(stall.output_of("bin --threads 1 -o -", stall.read("long.svm")) == bytes);
  EXPECT_TRUE(stall.model_from("d.bins", "--rounds 1 --threads 3") ==
              stall.model_from("long.svm", "--rounds 1"));
}

TEST(Cache, SaysHowItIsDamagedOrThatItIsNewer) {
  const Stall stall;
  stall.bin("--label amount");
  const std::string sound = stall.read("d.bins");
  const auto expect_refused = [&](const std::string& bytes, const std::string& cause) {
    stall.write("d.bins", bytes);
    EXPECT_THAT(stall.train_on_cache(), is_refusal(1, cause));
  };
  const auto changed_at = [&](size_t place) {
    std::string bytes = sound;
    ++bytes[place];
    return bytes;
  };
  expect_refused(sound.substr(0, 20), "d.bins: the bin cache is damaged: it is cut short, in its");
  expect_refused(sound.substr(0, 100), "cut short, in its header");
  expect_refused(sound.substr(0, sound.size() - 1), "cut short, in page 1 of 1");
  expect_refused(sound + '\n', "goes on after its last page");
  expect_refused(changed_at(100), "its checksum is wrong");
  expect_refused(changed_at(sound.size() - 100), "the checksum of page 1 of 1 is wrong");
  expect_refused(changed_at(8), "make it afresh with 'boostbin bin'");

  std::string newer = changed_at(8);
  uint64_t header_bytes = 0;
  std::memcpy(&header_bytes, &newer[24], 8);
  const uint64_t checksum = XXH3_64bits(newer.data(), header_bytes - 8);
  std::memcpy(&newer[header_bytes - 8], &checksum, 8);
  expect_refused(newer, "written by a newer boostbin (format 2; this one reads up to 1)");
}

// These files are never made again: they stand for the caches that users have saved.
TEST(Cache, OfFormatVersionOneStillTrains) {
  const std::string folder = source_path("tests/cache/version-1/");
  const Workspace workspace;
  workspace.output_of("train --rounds 5 --l2 1 --min-child-weight 0.1 --data '" + folder +
                      "rows.bins'");
  const std::string predicted = workspace.output_of("predict model.bin '" + folder + "rows.csv'");
  EXPECT_THAT(numbers_in(predicted),
              testing::Pointwise(testing::DoubleNear(1e-3),
                                 numbers_in(read_whole_file(folder + "predictions.csv"))));
}

// It holds every round, so the result is that of its own trees, whatever later releases would grow.
TEST(Checkpoint, OfFormatVersionOneStillResumes) {
  const std::string rows = source_path("tests/cache/version-1/rows");
  const std::string folder = source_path("tests/training/checkpoint-version-1/");
  const std::string resume =
      "train --rounds 5 --min-child-weight 0.1 --checkpoint saved --resume --data '" + rows +
      ".bins'";
  const Workspace workspace;
  workspace.write("saved", read_whole_file(folder + "saved"));
  EXPECT_THAT(workspace.run(resume).errors, testing::HasSubstr("resuming from saved"));
  EXPECT_EQ(workspace.output_of("predict model.bin '" + rows + ".csv'"),
            read_whole_file(folder + "predictions.csv"));

  workspace.write("saved", ContainerWriter({.magic = "BBINCKPT", .version = 2}).finish());
  const Outcome newer = workspace.run(resume);
  EXPECT_EQ(newer.status, 1);
  EXPECT_THAT(newer.errors, testing::HasSubstr("format 2; this one reads up to 1"));
}

}  // namespace
}  // namespace boostbin
