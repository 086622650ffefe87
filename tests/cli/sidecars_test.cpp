// Weights, initial scores and queries in files beside the data, against the same in columns.

#include <string>
#include <utility>
#include <vector>

#include "cli/shop.hpp"

namespace boostbin {
namespace {

using testing::HasSubstr;

/// One table: with named columns, as LibSVM, and with tabs and no header. The files `weight`,
/// `init` and `query` hold the roles that the last two lack.
struct SidecarFolder : Workspace {
  SidecarFolder() {
    std::string named = "y,f1,f2,w,o,q\n";
    std::string sparse = "# a remark\n";
    std::string tabbed;
    std::string weights;
    std::string offsets;
    std::string sizes;
    for (int row = 0; row < 120; ++row) {
      const auto add = [](std::string& text, const auto&... parts) { ((text += parts), ...); };
      const std::string y = std::to_string(row * row % 7 % 4);
      const std::string a = std::to_string(1 + (row % 7));
      const std::string b = std::to_string(1 + (row * 5 % 11));
      const std::string weight = row % 13 == 5 ? "0" : std::to_string(row / 10 % 4) + ".125";
      const std::string offset = "-0." + std::to_string(row % 9);
      add(named, y, ',', a, ',', b, ',', weight, ',', offset, ',', std::to_string(1 + (row / 10)),
          '\n');
      add(sparse, y, " 1:", a, " 2:", b, row % 50 == 0 ? "\r\n \n" : "\n");
      add(tabbed, y, '\t', a, '\t', b, '\n');
      add(weights, weight, "\r\n");
      add(offsets, offset, '\n');
      if (row % 10 == 0) sizes += "10\n";
    }
    write("named", named);
    write("sparse", sparse);
    write("tabbed", tabbed);
    write("weight", weights);
    write("init", offsets);
    write("query", sizes);
  }

  void copy(const std::string& from, const std::string& to) const { write(to, read(from)); }
  /// What `eval` and `predict` print for `data`, after training on it.
  [[nodiscard]] std::string results(const std::string& data, const std::string& flags) const {
    output_of("train --rounds 4 --data " + data + ' ' + flags);
    return output_of("eval model.bin " + data) + output_of("predict model.bin " + data);
  }
};

TEST(Sidecars, AreNotOverwrittenByAnOutput) {
  const SidecarFolder folder;
  folder.copy("weight", "sparse.weight");
  folder.output_of("train --rounds 1 --data sparse");
  for (const char* command : {"train --rounds 1 --data sparse --model sparse.weight",
                              "eval model.bin sparse --output sparse.weight"}) {
    EXPECT_THAT(folder.run(command).errors, testing::HasSubstr("would overwrite an input"));
  }
  EXPECT_EQ(folder.read("sparse.weight"), folder.read("weight"));
}

TEST(Sidecars, GiveTheResultsOfColumns) {
  struct Kind {
    std::string contents;
    std::string ending;
    std::string keys;
  };
  for (const auto& [contents, ending, keys] :
       {Kind{"weight", ".weight", "--weight w --ignore o,q"},
        Kind{"init", ".init", "--offset o --ignore w,q"},
        Kind{"init", ".base_margin", "--offset o --ignore w,q"},
        Kind{"query", ".query", "--group q --ignore w,o"},
        Kind{"query", ".group", "--group q --ignore w,o"}}) {
    const SidecarFolder folder;
    const std::string expected = folder.results("named", "--label y " + keys);
    EXPECT_NE(folder.results("sparse", ""), expected);
    folder.copy(contents, "sparse" + ending);
    folder.copy(contents, "tabbed" + ending);
    EXPECT_EQ(folder.results("sparse", ""), expected) << ending;
    EXPECT_EQ(folder.results("tabbed", "--label c1"), expected) << ending;
  }
}

TEST(Sidecars, ServeTogetherInEveryWayOfTraining) {
  const SidecarFolder folder;
  for (const std::string role : {"weight", "init", "query"}) folder.copy(role, "sparse." + role);
  const auto last_round = [&](const std::string& flags) {
    const Outcome outcome = folder.run("train --rounds 4 " + flags);
    EXPECT_EQ(outcome.status, 0) << outcome;
    const size_t begin = outcome.errors.find("final");
    return outcome.errors.substr(begin, outcome.errors.find('\n', begin) - begin);
  };
  const std::string expected =
      last_round("--data named --valid named --label y --weight w --offset o --group q");
  EXPECT_THAT(expected, HasSubstr("valid"));
  EXPECT_EQ(last_round("--data sparse --valid sparse"), expected);
  const std::string model = folder.read("model.bin");

  folder.shell("gzip < sparse > sparse.gz");
  const Outcome binning = folder.run("bin --data sparse.gz --output cache");
  EXPECT_THAT(binning.errors, HasSubstr("sparse.gz: using the 12 query sizes in sparse.query"));
  EXPECT_EQ(last_round("--data cache --valid sparse"), expected);
  EXPECT_TRUE(folder.read("model.bin") == model);
  folder.output_of("train --data sparse --rounds 2 --init-model model.bin --model more.bin");
}

TEST(Sidecars, EachFileHasItsOwnWeightsAndQueries) {
  const SidecarFolder folder;
  folder.copy("sparse", "heavy");
  folder.copy("weight", "heavy.weight");
  folder.output_of("train --data sparse --rounds 4");
  const std::string unweighted = folder.output_of("eval model.bin sparse");
  EXPECT_NE(folder.output_of("eval model.bin heavy"), unweighted);
  const auto valid_log = [&](const std::string& valid) {
    const std::string log = folder.run("train --data sparse --rounds 4 --valid " + valid).errors;
    return log.substr(log.find("final"), log.rfind("saved") - log.find("final"));
  };
  EXPECT_NE(valid_log("heavy"), valid_log("sparse"));
  folder.output_of("train --data heavy --rounds 4");
  EXPECT_THAT(folder.run("eval model.bin sparse").errors, HasSubstr("every row has the weight 1"));

  folder.copy("query", "sparse.query");
  folder.shell("cat sparse sparse > twice; cat query query > twice.query");
  folder.output_of("train --data sparse --rounds 4 --metric ndcg@3");
  EXPECT_EQ(folder.output_of("eval model.bin sparse sparse"),
            folder.output_of("eval model.bin twice"));
}

TEST(Sidecars, WeightsMayBeForQueries) {
  const SidecarFolder folder;
  folder.copy("query", "sparse.group");
  folder.shell("seq 12 > sparse.weight");
  const std::string by_query = folder.results("sparse", "");
  folder.shell("seq 0 119 | awk '{ print int($1 / 10) + 1 }' > sparse.weight");
  EXPECT_EQ(folder.results("sparse", ""), by_query);
}

TEST(Sidecars, ThatDoNotFitAreRefused) {
  for (const auto& [script, cause] : std::vector<std::pair<std::string, std::string>>{
           {"seq 119 > sparse.weight",
            "sparse.weight: it has 119 weights, but sparse has 120 rows"},
           {"seq 121 > sparse.init", "it has 121 initial scores, but sparse has 120 rows"},
           {": > sparse.init", "it has 0 initial scores"},
           {"seq 5 > sparse.query", "its query sizes add up to 15, but sparse has 120 rows"},
           {"seq 20 > sparse.query", "its query sizes add up to 210"},
           {"seq 1 -1 -1 > sparse.weight", "sparse.weight:3: '-1' is not a weight"},
           {"echo 1 2 > sparse.init", "sparse.init:1: '1 2' is not an initial score"},
           {"echo 1.5 > sparse.query", "'1.5' is not a query's size"},
           {"cp query sparse.query; echo 120 > sparse.group",
            "sparse.query and sparse.group disagree"},
           {"cp query sparse.query; sed -i 's/ 1:/ qid:1 1:/' sparse", "its rows have a qid"},
           {"cp init sparse.init; cp sparse other", "other: there is no other.init"},
       }) {
    const SidecarFolder folder;
    folder.shell(script);
    EXPECT_THAT(folder.run(std::string("train --rounds 1 --data sparse") +
                           (folder.exists("other") ? " --valid other" : "")),
                is_refusal(1, cause));
  }
}

}  // namespace
}  // namespace boostbin
