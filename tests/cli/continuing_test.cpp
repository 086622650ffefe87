// Early stopping, continued models and checkpoints.

#include <gmock/gmock.h>

#include <chrono>
#include <csignal>
#include <string>
#include <thread>

#include "cli/shop.hpp"
#include "cli/waves.hpp"
#include "support/command.hpp"

namespace boostbin {
namespace {

using testing::HasSubstr;

class Continuing : public testing::Test {
 protected:
  Continuing() {
    space.write("d.csv", waves_csv(4000));
    space.write("v.csv", waves_csv(1000, 2));
  }

  /// Starts a run, and signals it once it has written a checkpoint.
  Outcome interrupt(const std::string& arguments, int signal) const {
    const pid_t process = space.start(arguments);
    for (int wait = 0; wait < 30'000 && !space.exists("run.ckpt"); ++wait) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    kill(process, signal);
    return space.finish(process);
  }

  Workspace space;
  std::string train = "train --data d.csv --label y --ignore hit,grade --subsample 0.5 ";
};

TEST_F(Continuing, InTurnsAnEarlyBestRoundIsKeptAndSoIsTheLastOfACutRun) {
  const std::string job = train + "--valid v.csv --row-turns 16 --json --rounds 200 ";
  const std::string stopped = space.output_of(job + "--learning-rate 0.7 --early-stopping 5");
  const double best = json_number(stopped, "rounds");
  EXPECT_LT(best, 32);
  space.output_of(job + "--learning-rate 0.7");
  for (int round = 1; round <= best + 5; ++round) {
    const std::string metrics =
        space.output_of("eval model.bin v.csv --json --rounds " + std::to_string(round));
    EXPECT_GE(json_number(metrics, "rmse"), json_number(stopped, "rmse") - 1e-9) << round;
  }
  for (const int rounds : {100, 101}) {
    const std::string cut = "--learning-rate 0.005 --early-stopping 50 --work-limit rounds:";
    EXPECT_EQ(json_number(space.output_of(job + cut + std::to_string(rounds)), "rounds"), rounds);
  }
}

TEST_F(Continuing, TheBestRoundIsSavedWhetherOrNotTheStopFires) {
  const std::string job =
      train + "--valid v.csv --learning-rate 0.5 --metric rmse --json --rounds 60 ";
  const std::string fired = space.output_of(job + "--early-stopping 10");
  const std::string unfired = space.output_of(job + "--early-stopping 100");
  const double rounds = json_number(unfired, "rounds");
  EXPECT_LT(rounds, 50);
  EXPECT_EQ(json_number(fired, "rounds"), rounds);
  const double best = json_number(space.output_of("eval model.bin v.csv --json"), "rmse");
  EXPECT_EQ(json_number(unfired, "rmse"), best);
  for (const double other : {rounds - 1, rounds + 1}) {
    const std::string plain =
        space.output_of(train + "--valid v.csv --learning-rate 0.5 --json --rounds " +
                        std::to_string(static_cast<int>(other)));
    EXPECT_GT(json_number(plain, "rmse"), best);
  }
}

TEST_F(Continuing, NineRoundsAndElevenMoreAreTwenty) {
  for (const std::string& job :
       {train + "--colsample-node 0.7", train + "--sampling gradient --objective poisson",
        train + "--objective quantile --quantiles 0.1,0.9", train + "--row-turns 4",
        train + "--subsample 0.3 --refit-leaves true",
        std::string("train --data d.csv --label grade --ignore y,hit --class-trees shared"),
        std::string("train --data d.csv --label grade --ignore y,hit --subsample 0.5")}) {
    space.output_of(job + " --rounds 20 --model whole.bin");
    space.output_of(job + " --rounds 9 --model nine.bin");
    space.output_of(job + " --rounds 11 --init-model nine.bin");
    EXPECT_TRUE(space.read("model.bin") == space.read("whole.bin")) << job;
  }
}

TEST_F(Continuing, AContinuedModelKeepsItsLoss) {
  space.output_of(train + "--rounds 2 --objective poisson --model first.bin");
  const Outcome other = space.run(train + "--rounds 2 --init-model first.bin --objective squared");
  EXPECT_EQ(other.status, 2);
  EXPECT_THAT(other.errors, HasSubstr("objective"));
  EXPECT_EQ(
      json_number(space.output_of("train --data v.csv --rounds 3 --init-model first.bin --json"),
                  "rounds"),
      5);
}

TEST_F(Continuing, ColumnKeysNeedNotBeRepeated) {
  const std::string columns =
      "train --data d.csv --label y --event hit --ignore grade --categorical kind --numeric z ";
  space.output_of(columns + "--rounds 5 --model whole.bin");
  space.output_of(columns + "--rounds 2 --model first.bin");
  space.output_of("train --data d.csv --rounds 3 --init-model first.bin");
  EXPECT_TRUE(space.read("model.bin") == space.read("whole.bin"));
}

TEST_F(Continuing, NoKeyIsSilentlyPassedOver) {
  space.output_of("train --data d.csv --label hit --ignore y,grade --rounds 2 --model first.bin");
  const std::string more = "train --data d.csv --rounds 2 --init-model first.bin ";
  for (const auto& [flag, cause] : {std::pair{"--positive 0", "positive differs"},
                                    {"--offset y", "offset differs"},
                                    {"--ignore x", "'x' as a numeric feature"},
                                    {"--categorical x", "'x' as a numeric feature"},
                                    {"--numeric kind", "'kind' as a categorical feature"},
                                    {"--weight x", "'x' as a numeric feature"},
                                    {"--group kind", "'kind' as a categorical feature"}}) {
    EXPECT_THAT(space.run(more + flag), is_refusal(2, cause)) << flag;
  }
  EXPECT_THAT(space.run(more + "--monotone x:1").errors, HasSubstr("only the new trees"));

  space.output_of(more + "--positive 1 --categorical kind --model plain.bin");
  space.output_of(more + "--weight y");
  EXPECT_NE(space.output_of("predict model.bin v.csv"), space.output_of("predict plain.bin v.csv"));
}

TEST_F(Continuing, OtherDataIsRefusedThoughTheAutomaticChoicesAreReused) {
  const std::string job =
      "train --label y --auto true --rounds 4 --booster forest --resume "
      "--checkpoint run.ckpt --checkpoint-every 2 --data ";
  space.output_of(job + "d.csv");
  EXPECT_THAT(space.run(job + "v.csv"), is_refusal(1, "other data"));
}

TEST_F(Continuing, AKilledRunResumesToTheSameBytes) {
  const std::string job =
      train + "--rounds 700 --valid v.csv --early-stopping 700 --learning-rate 0.01 ";
  space.output_of(job + "--model unbroken.bin");
  const std::string saving = job + "--checkpoint run.ckpt --checkpoint-every 7 --resume";
  for (const auto& [signal, status] :
       {std::pair{SIGKILL, -SIGKILL}, {SIGTERM, 143}, {SIGINT, 130}}) {
    space.shell("rm -f run.ckpt model.bin");
    const Outcome stopped = interrupt(saving, signal);
    ASSERT_EQ(stopped.status, status) << stopped;
    EXPECT_FALSE(space.exists("model.bin"));
    if (signal != SIGKILL) {
      EXPECT_THAT(stopped.errors, HasSubstr("the checkpoint is saved"));
    }
    const Outcome resumed = space.run(saving + " --threads 3 --checkpoint-every 500");
    EXPECT_THAT(resumed.errors, HasSubstr("resuming from"));
    EXPECT_TRUE(space.read("model.bin") == space.read("unbroken.bin")) << signal;
  }
}

TEST_F(Continuing, EveryKindOfModelResumes) {
  space.output_of(train + "--rounds 3 --model first.bin");
  for (const std::string& job :
       {train + "--booster forest --objective absolute", train + "--init-model first.bin",
        std::string("train --data d.csv --label grade --ignore y,hit --max-leaves 9")}) {
    const std::string saving = job + " --rounds 10 --checkpoint run.ckpt --checkpoint-every 6";
    space.output_of(saving + " --model unbroken.bin");
    EXPECT_THAT(space.run(saving + " --resume").errors, HasSubstr("resuming from"));
    EXPECT_TRUE(space.read("model.bin") == space.read("unbroken.bin")) << job;
  }
}

TEST_F(Continuing, ResumingWithOtherDataOrSettingsIsRefused) {
  const std::string saving =
      train + "--rounds 10 --checkpoint run.ckpt --checkpoint-every 4 --resume";
  space.output_of(saving);
  const Outcome settings = space.run(saving + " --l2 3");
  EXPECT_EQ(settings.status, 2);
  EXPECT_THAT(settings.errors, HasSubstr("l2"));

  space.shell("sed -i '7s/,k[0-9]*,/&1/' d.csv");
  const Outcome data = space.run(saving);
  EXPECT_EQ(data.status, 1);
  EXPECT_THAT(data.errors, HasSubstr("other data"));

  space.write("run.ckpt", space.read("run.ckpt").substr(0, 200));
  EXPECT_EQ(space.run(saving).status, 1);
}

TEST_F(Continuing, OnlyAFinishedRunsCheckpointIsReplaced) {
  const std::string job = train + "--rounds 10 --checkpoint run.ckpt --checkpoint-every 4 ";
  // The run has not finished until its model is written.
  EXPECT_EQ(space.run(job + "--model /dev/full").status, 1);
  const std::string unfinished = space.read("run.ckpt");
  EXPECT_THAT(space.run(job), is_refusal(2, "a run that did not finish"));
  EXPECT_EQ(space.read("run.ckpt"), unfinished);

  space.output_of(job + "--resume");
  space.output_of(job + "--seed 2");
  space.output_of(job + "--seed 3");
  EXPECT_THAT(space.run(job + "--seed 3 --resume").errors, HasSubstr("resuming from"));
}

TEST_F(Continuing, ACheckpointGrowsByAppendingAndResumesWhereverItIsCut) {
  const std::string job =
      "train --data v.csv --label y --rounds 6 --max-depth 1 --checkpoint run.ckpt "
      "--checkpoint-every 1 --resume";
  space.output_of(job + " --model unbroken.bin");
  const std::string whole = space.read("run.ckpt");
  for (size_t size = whole.find("BBINCKPT", 1); size < whole.size(); size += 67) {
    space.write("run.ckpt", whole.substr(0, size));
    EXPECT_THAT(space.run(job).errors, HasSubstr("resuming from")) << size;
    EXPECT_TRUE(space.read("model.bin") == space.read("unbroken.bin")) << size;
  }
  // The model is stored once, with the first round, and then comes a record for each other round.
  EXPECT_EQ(whole.find("BOOSTBIN"), whole.rfind("BOOSTBIN"));
  size_t records = 0;
  for (size_t at = 0; at != std::string::npos; at = whole.find("BBINCKPT", at + 1)) ++records;
  EXPECT_EQ(records, 7);
}

TEST_F(Continuing, ACheckpointThatCannotBeWrittenDoesNotEndTraining) {
  const std::string job = train + "--rounds 12 --max-depth 3 --checkpoint-every 2 --checkpoint ";
  const Outcome full = space.run(job + "/dev/full --model unbroken.bin");
  EXPECT_EQ(full.status, 0) << full;
  EXPECT_THAT(full.errors, HasSubstr("training goes on"));
  EXPECT_EQ(full.errors.find("training goes on"), full.errors.rfind("training goes on"));

  // Here the disk fills part of the way through, and what was saved by then still resumes.
  const Outcome filled =
      space.shell("(ulimit -f 3; boostbin " + job + "run.ckpt --model -) | cat > model.bin");
  EXPECT_THAT(filled.errors, HasSubstr("training goes on"));
  EXPECT_TRUE(space.read("model.bin") == space.read("unbroken.bin"));
  EXPECT_THAT(space.run(job + "run.ckpt --resume").errors, HasSubstr("resuming from"));
  EXPECT_TRUE(space.read("model.bin") == space.read("unbroken.bin"));
}

}  // namespace
}  // namespace boostbin
