// `cv` and `tune`.

#include <cmath>
#include <map>
#include <set>

#include "base/random.hpp"
#include "cli/shop.hpp"

namespace boostbin {
namespace {

using testing::HasSubstr;

/// `y` is a noisy function of `x` and `z`, and `ill` and `stage` follow from it. A `person` has
/// several visits, and `day` runs in no order, with ties.
struct Clinic : Workspace {
  explicit Clinic(int rows = 200) {
    std::string table = "visit,person,day,x,z,y,ill,stage\n";
    for (int row = 0; row < rows; ++row) {
      const auto draw = [&](int cell, int bound) { return RandomKey(cell).below(row, bound); };
      const uint32_t y = draw(1, 10) + (3 * draw(2, 3)) + draw(3, 8);
      table += std::to_string(row) + ",p" + std::to_string(draw(4, 40)) + ",2024-03-" +
               std::to_string(10 + (row * 7 % 20));
      for (const uint32_t cell : {draw(1, 10), draw(2, 3), y, y > 15 ? 1U : 0U, y / 8})
        table += ',' + std::to_string(cell);
      table += '\n';
    }
    write("all.csv", table);
    write("c.toml", "data = 'all.csv'\nignore = ['visit']\n");
  }

  /// The fold of each row, with 0 for none.
  [[nodiscard]] std::vector<int> folds(const std::string& flags) const {
    output_of("cv c.toml --rounds 1 --predictions folds.csv " + flags);
    std::vector<int> numbers;
    for (const std::string& line : lines_of(read("folds.csv"))) {
      if (!line.starts_with("fold")) numbers.push_back(line[0] == ',' ? 0 : std::stoi(line));
    }
    return numbers;
  }
};

double mean_metric(const std::string& json, const std::string& metric) {
  return json_number(json.substr(json.find("\"mean\"")), metric);
}

TEST(Cv, AFoldIsWhatTrainAndPredictGiveOnItsRows) {
  const Clinic clinic(600);
  for (const std::string flags :
       {"--label y --ignore ill,stage --rounds 9 --subsample 0.7 --offset z",
        "--label y --ignore ill,stage --rounds 30 --early-stopping 2",
        "--label y --ignore ill,stage --rounds 4 --objective quantile --quantiles 0.2,0.8",
        "--label y --ignore stage --rounds 4 --event ill",
        "--label ill --ignore y,stage --rounds 9 --class-weight balanced --categories target",
        "--label stage --ignore y,ill --rounds 4 --objective multiclass --booster forest"}) {
    // Every value of a feature is met outside each fold, so the bins are the same.
    const Outcome outcome = clinic.shell("flags='" + flags + R"( --ignore visit'
      set -e
      boostbin cv $flags --folds 3 --predictions oof.csv --json <all.csv >cv.json
      cut -d, -f1 oof.csv | paste -d, - all.csv >dealt.csv
      grep -v ^2, dealt.csv | boostbin train $flags --ignore fold
      grep -E '^(fold|2),' dealt.csv >fold.csv
      boostbin predict model.bin fold.csv --keep fold | diff - <(grep -E '^(fold|2),' oof.csv)
      boostbin eval model.bin fold.csv --json | grep -o '{[^{}]*}' | grep -Ff - cv.json)");
    EXPECT_EQ(outcome.status, 0) << flags << '\n' << outcome;
  }
}

TEST(Cv, ReportsTheMeanAndDeviationOfTheFolds) {
  const Clinic clinic;
  const std::string command = "cv c.toml --label y --rounds 5 --folds 2 --metric mae";
  const std::string json = clinic.output_of(command + " --json");
  const double first = json_number(json, "mae");
  const double second = json_number(json.substr(json.find("},")), "mae");
  EXPECT_DOUBLE_EQ(mean_metric(json, "mae"), (first + second) / 2);
  EXPECT_NEAR(json_number(json.substr(json.find("\"std\"")), "mae"), std::abs(first - second) / 2,
              1e-12);
  EXPECT_THAT(json, HasSubstr(R"("rows":[100,100],"rounds":[5,5])"));
  EXPECT_THAT(clinic.output_of(command),
              testing::MatchesRegex("fold +rows +rounds +mae\n1 +100 +5 .*\nmean .*\nstd .*"));
}

TEST(Cv, EachFoldHasItsShareOfEachClassAndTheSeedDealsThem) {
  const Clinic clinic;
  const std::vector<int> folds = clinic.folds("--label ill");
  const std::vector<double> labels = numbers_in(clinic.read("all.csv"), 6);
  std::vector<int> ill(5);
  for (size_t row = 0; row < folds.size(); ++row) ill.at(folds[row] - 1) += labels[row] > 0 ? 1 : 0;
  EXPECT_LE(std::ranges::max(ill) - std::ranges::min(ill), 1);
  EXPECT_EQ(folds, clinic.folds("--label ill --threads 3"));
  EXPECT_NE(folds, clinic.folds("--label ill --seed 1"));
}

TEST(Cv, AGroupOrAQueryLiesInOneFold) {
  const Clinic clinic;
  for (const char* flags : {"--label y --fold-by person", "--label stage --group person",
                            "--label stage --group person --in-order"}) {
    const std::vector<int> folds = clinic.folds(flags + std::string(" --folds 2"));
    std::map<uint32_t, std::set<int>> folds_of_person;
    for (uint32_t row = 0; row < folds.size(); ++row) {
      folds_of_person[RandomKey(4).below(row, 40)].insert(folds[row]);
    }
    EXPECT_THAT(folds_of_person, testing::Each(testing::Pair(testing::_, testing::SizeIs(1))));
    EXPECT_THAT(folds, testing::IsSupersetOf({1, 2})) << flags;
  }
}

TEST(Cv, TimeOrderedFoldsLearnOnlyFromThePast) {
  const Clinic clinic;
  const std::vector<int> folds = clinic.folds("--label y --time day --folds 4");
  for (int row = 0; row < std::ssize(folds); ++row) EXPECT_EQ(folds[row], row * 7 % 20 / 4);

  // With no trees, a prediction is the mean of the labels that were learned from.
  clinic.write("few.csv", "x,y\n5,2\n1,4\n5,6\n3,8\n2,50\n2,90\n");
  clinic.output_of(
      "cv --data few.csv --label y --in-order --folds 2 --rounds 0 --predictions p --keep y");
  EXPECT_EQ(clinic.read("p"), "y,fold,prediction\n2,,\n4,,\n6,1,3\n8,1,3\n50,2,5\n90,2,5\n");
}

TEST(Cv, AFoldsLabelsNeverReachItsOwnPredictions) {
  const Clinic clinic;
  const Outcome outcome = clinic.shell(R"(set -e
    awk -F, -v OFS=, '$3 == "2024-03-10" { $6 = 20 - $6 } 1' all.csv >changed.csv
    for data in all changed; do
      boostbin cv c.toml --data $data.csv --label y --ignore visit,ill,stage --categories target \
        --fold-by day --folds 2 --predictions $data.oof --keep day -o $data.txt
    done
    fold=$(grep -m1 ^2024-03-10 all.oof | cut -d, -f2)
    diff <(grep ,$fold, all.oof) <(grep ,$fold, changed.oof)
    ! cmp all.oof changed.oof)");
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST(Cv, KeepsTwinGroupsTogetherAndRepeatsNoName) {
  const Workspace work;
  const Outcome outcome =
      work.run("cv --label y --fold-by fold --folds 2 --rounds 0 --predictions p --keep fold",
               "fold,y\nP0,7\np0,7\nP1,7\n");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(work.read("p"), "fold_,fold,prediction\nP0,1,7\np0,1,7\nP1,2,7\n");
}

TEST(Cv, AFullDiskLosesNeitherTheTableNorThePredictionsNorATunedConfig) {
  const Workspace work;
  work.write("d.csv", "x,y\n1,7\n5,3\n2,8\n9,1\n");
  const std::string job = " --data d.csv --label y --folds 2 --rounds 1 --quiet ";
  const std::string table = work.output_of("cv" + job + "--predictions expected");
  const Outcome no_predictions = work.run("cv" + job + "--predictions /dev/full");
  EXPECT_EQ(no_predictions.status, 1);
  EXPECT_EQ(no_predictions.output, table);

  const Outcome no_table = work.run("cv" + job + "--output /dev/full --predictions p");
  EXPECT_EQ(no_table.status, 1);
  EXPECT_THAT(no_table.errors, testing::HasSubstr(table));
  EXPECT_EQ(work.read("p"), work.read("expected"));

  const Outcome no_config = work.run("tune" + job + "--trials 1 > /dev/full");
  EXPECT_EQ(no_config.status, 1);
  EXPECT_THAT(no_config.errors, testing::HasSubstr(work.output_of("tune" + job + "--trials 1")));
}

TEST(Tune, AFailureLeavesTrainAConfigThatItRefuses) {
  EXPECT_THAT(Workspace().shell("boostbin tune --data absent.csv --label y | boostbin train -"),
              is_refusal(2, "standard input: the config is empty"));
}

TEST(Cv, KeptTextFollowsItsRowPastSkippedOnes) {
  const Workspace work;
  work.output_of(
      "cv --label y --ignore note --bad-rows skip --folds 2 --rounds 0 --predictions p --keep note "
      "--for-spreadsheet",
      "note,x,y\n\"a,b\",1,7\nlost,2,\n=1+1,5,7\n");
  EXPECT_THAT(work.read("p"), testing::MatchesRegex(
                                  "note,fold,prediction\n\"a,b\",[12],7\n\"?'=1\\+1\"?,[12],7\n"));
}

TEST(Cv, CvAndTuneRefuseWithTheCause) {
  const Clinic clinic;
  const std::tuple<const char*, int, const char*> refusals[] = {
      {"cv --folds 1", 2, "--folds: 1 is out of range"},
      {"cv --folds 201", 1, "201 folds need 201 rows, and the data has 200"},
      {"cv --fold-by z", 1, "5 values in the --fold-by column, and the data has 3"},
      {"cv --time z --folds 3", 1, "need 4 different times"},
      {"cv --time person", 1, "all.csv:2: column 'person': --time needs a number or a date"},
      {"cv --fold-by ward", 2, "which --fold-by names"},
      {"cv --fold-by day --group person", 1, "one query has both"},
      {"cv --fold-by day --in-order", 2, "keep one of them"},
      {"cv --keep day", 2, "--predictions"},
      {"cv --predictions -", 2, "the same place"},
      {"cv --predictions p -o ./p", 2, "the same place"},
      {"cv --predictions all.csv", 2, "all.csv"},
      {"tune -o c.toml", 2, "c.toml"},
      {"tune --trials 0", 2, "at least 1"},
      {"tune --time-limit 0", 2, "above 0"},
      {"tune --time-limit soon", 2, "seconds"}};
  for (const auto& [arguments, status, cause] : refusals) {
    EXPECT_THAT(clinic.run(arguments + std::string(" c.toml --label y")),
                is_refusal(status, cause));
  }
}

constexpr const char* clinic_task = " c.toml --label y --ignore visit,ill,stage --folds 2 ";

TEST(Tune, BeatsTheFirstTrialByWhatCvThenShows) {
  const Clinic clinic;
  for (const auto& [flags, metric, sign] : {std::tuple{"--learning-rate 0.2", "rmse", 1},
                                            std::tuple{"--rounds 5 --metric r2", "r2", -1}}) {
    const std::string task = clinic_task + std::string(flags);
    const Outcome tuned = clinic.run("tune --trials 10" + task);
    const double before = mean_metric(clinic.output_of("cv --json" + task), metric);
    const double after =
        mean_metric(clinic.output_of("cv - --folds 2 --json", tuned.output), metric);
    EXPECT_LT(sign * after, sign * before);
    EXPECT_EQ(std::stod(tuned.output.substr(tuned.output.find(' ', 2))), after) << tuned;
    EXPECT_EQ(std::stod(tuned.output.substr(tuned.output.find("gave ") + 5)), before) << tuned;
    EXPECT_THAT(tuned.errors, HasSubstr("stopped at fold 1"));
  }
}

TEST(Tune, KeepsTheGivenKeysAndDependsOnlyOnTheSeed) {
  const Clinic clinic;
  const std::string command =
      "tune --trials 6 --rounds 5 --l2 3.14 --max-depth 2 --delimiter comma" +
      std::string(clinic_task);
  const std::string config = clinic.output_of(command + "--threads 1");
  EXPECT_THAT(lines_of(config), testing::IsSupersetOf({"rounds = 5", "l2 = 3.14", "max_depth = 2",
                                                       "delimiter = \",\""}));
  EXPECT_EQ(config, clinic.output_of(command + "--threads 3"));
  clinic.write("elsewhere/best.toml", config);
  EXPECT_EQ(json_number(clinic.output_of("train elsewhere/best.toml --json"), "rounds"), 5);
}

TEST(Tune, OneTrialOrNoTimeGivesTheAutomaticModel) {
  const Clinic clinic;
  clinic.output_of("train c.toml --label y --ignore visit,ill,stage --model automatic.bin");
  for (const std::string budget : {"--trials 1", "--time-limit 1e-9"}) {
    const Outcome outcome =
        clinic.shell("boostbin tune " + budget + clinic_task + "| boostbin train - && cmp *.bin");
    EXPECT_EQ(outcome.status, 0) << outcome;
  }
}

TEST(Tune, EndsWhenTheGivenKeysLeaveNothingToTry) {
  const Outcome outcome = Clinic().run(
      "tune --time-limit 1e6 --rounds 2 --learning-rate 1 --max-depth 2 --l2 1 --categories split "
      "--min-child-weight 1 --subsample 1 --colsample-node 1" +
      std::string(clinic_task));
  EXPECT_THAT(outcome.errors, HasSubstr("nothing more to try"));
  EXPECT_THAT(outcome.output, HasSubstr("after trial 1."));
}

TEST(Tune, AnInterruptStillWritesTheBestSoFar) {
  const Clinic clinic;
  const Outcome outcome = clinic.shell("boostbin tune --time-limit 60 --rounds 5 -o best.toml" +
                                       std::string(clinic_task) + R"(2>log &
      until grep -qs 'trial 2' log || ! kill -0 $!; do sleep 0.02; done
      kill $!; wait $!)");
  EXPECT_EQ(outcome.status, 143) << outcome;
  EXPECT_EQ(json_number(clinic.output_of("train best.toml --json"), "rounds"), 5);
}

}  // namespace
}  // namespace boostbin
