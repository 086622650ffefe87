// The command line itself: help, flags, configs and exit statuses.

#include "cli/shop.hpp"

namespace boostbin {
namespace {

using testing::HasSubstr;

TEST(Usage, PrintsHelpWithExamplesAndTheVersion) {
  const Workspace folder;
  EXPECT_THAT(folder.output_of("--version"), testing::MatchesRegex("boostbin [0-9.]+\n"));
  for (const std::string command : {"train", "predict", "eval", "inspect"}) {
    EXPECT_THAT(folder.output_of("--help"), HasSubstr("  " + command + ' '));
    EXPECT_THAT(folder.output_of(command + " --help"), HasSubstr("\n  boostbin " + command));
    EXPECT_EQ(folder.output_of("help " + command), folder.output_of(command + " -h"));
  }
  EXPECT_THAT(folder.output_of("train --help"), HasSubstr("--colsample-node X"));
}

TEST(Usage, RefusesWithStatusTwoAndTheCause) {
  const Workspace folder;
  folder.write("shop.csv", shop_table());
  folder.write("short.toml", "rounds = 2\n");
  folder.write("slip.toml", "data = 'shop.csv'\nlable = 'price'\n");
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "no command"},
           {"trian", "did you mean 'train'?"},
           {"train --max-dpeth 3", "did you mean --max-depth?"},
           {"train --scale-pos-weight 3", "set class_weight"},
           {"train --label --rounds 3", "--label needs a value"},
           {"train --rounds many", "--rounds: 'many'"},
           {"train --subsample 0", "out of range"},
           {"train --json=1", "takes no value"},
           {"train --json --model -", "both go to standard output"},
           {"train slip.toml", "slip.toml:2: unknown key 'lable'\n  did you mean 'label'?"},
           {"train absent.toml", "absent.toml: cannot read"},
           {"train slip.toml slip.toml", "not expected"},
           {"train shop.csv --label price", "--data shop.csv"},
           {"train - --label price < short.toml", "standard input holds the config"},
           {"train - --label price", "standard input: the config is empty"},
           {"predict", "MODEL is required"},
           {"predict - -", "standard input"},
           {"predict m --kind odds", "value, margin, class, leaf"},
           {"predict m --rounds -1", "whole number"},
           {"predict m --max-depth 3", "predict has no option --max-depth"},
           {"inspect m --dot", "--tree 0"},
       }) {
    EXPECT_THAT(folder.run(arguments), is_refusal(2, cause)) << arguments;
  }
  EXPECT_FALSE(folder.exists("model.bin"));
}

TEST(Usage, GivesOneModelHoweverTheSettingsAreSpelt) {
  const Shop shop("price", "--rounds 4 --learning-rate 0.3 --max-depth 3");
  const std::string model = shop.read("model.bin");
  shop.write("deep/c.toml",
             "data = '../shop.csv'\nlabel = 'price'\nignore = ['sold', 'band']\n"
             "rounds = 4\neta = 0.3\nmax_depth = 9\n");
  const std::string columns = " --label price --ignore sold --ignore band";
  for (const std::string& script : std::vector<std::string>{
           "boostbin train deep/c.toml --max-depth 3",
           "boostbin train --max-depth=3 --header deep/c.toml",
           "boostbin train --depth 3 --no-auto --data shop.csv deep/c.toml",
           "boostbin train - --data shop.csv --max_depth 3 --header yes < deep/c.toml",
           "boostbin train <(cat deep/c.toml) --data shop.csv --max-depth 8 --Max-Depth 3",
           "boostbin -q train --n-estimators 4 --eta .3 --max-depth 3 --n-jobs -1 < shop.csv" +
               columns,
           "head -n 50 shop.csv > a.part; sed 2,50d shop.csv > b.part\n"
           "boostbin train --data *.part --rounds 4 --eta 0.3 --depth 3" +
               columns,
       }) {
    const Outcome outcome = shop.shell("rm -f model.bin; " + script);
    ASSERT_EQ(outcome.status, 0) << script << '\n' << outcome;
    EXPECT_EQ(outcome.output, "");
    EXPECT_TRUE(shop.read("model.bin") == model) << script;
  }
}

TEST(Usage, KeepsResultsAndLogsApart) {
  const Workspace folder;
  const Outcome quiet = folder.run("train --label price --rounds 3 --quiet --json", shop_table());
  EXPECT_EQ(quiet.errors, "");
  EXPECT_EQ(json_number(quiet.output, "rounds"), 3);
  EXPECT_GT(json_number(quiet.output, "rmse"), 0);
  EXPECT_GE(json_number(quiet.output, "total"), json_number(quiet.output, "boost"));
  const Outcome plain = folder.run("train --label price --rounds 3", shop_table());
  const Outcome verbose = folder.run("train --label price --rounds 3 --verbose", shop_table());
  EXPECT_EQ(plain.output + verbose.output, "");
  EXPECT_GT(lines_of(verbose.errors).size(), lines_of(plain.errors).size());
}

TEST(Usage, GivesTheSameBytesUnderADecimalCommaLocale) {
  const Shop shop("price", "--rounds 3 --learning-rate 0.25");
  // Few machines have such a locale, so one is made. localedef warns of the parts left out.
  const Outcome outcome = shop.shell(R"(
    { printf '<code_set_name> ANSI_X3.4-1968\n<escape_char> /\nCHARMAP\n'
      for code in {0..127}; do printf '<U%04X> /x%02x\n' $code $code; done
      echo 'END CHARMAP'; } > letters
    printf 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n' > rules
    localedef -c -f ./letters -i ./rules ./comma 2> warnings
    export LOCPATH=$PWD LC_ALL= LANG=C LC_NUMERIC=comma
    env printf '%.1f\n' 1
    boostbin train --data shop.csv --label price --ignore sold,band --rounds 3 --eta 0.25 --model m
    boostbin predict m shop.csv && boostbin eval m shop.csv && boostbin inspect m)");
  EXPECT_EQ(outcome.output, "1,0\n" + shop.output_of("predict model.bin shop.csv") +
                                shop.output_of("eval model.bin shop.csv") +
                                shop.output_of("inspect model.bin"));
  EXPECT_TRUE(shop.read("m") == shop.read("model.bin"));
}

}  // namespace
}  // namespace boostbin
