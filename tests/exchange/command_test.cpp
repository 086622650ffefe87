#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "support/command.hpp"

namespace boostbin {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// Both give 1 for x below 2, 3 for other numbers, and 1 for a missing value.

// As XGBoost 1 wrote it: a bare base_score, truth values, and no split types.
const std::string small_xgboost = R"({"learner": {"feature_names": ["x"], "attributes": {},
  "objective": {"name": "reg:squarederror"},
  "learner_model_param": {"base_score": "5E-1", "num_class": "0", "num_feature": "1"},
  "gradient_booster": {"name": "gbtree", "model": {"gbtree_model_param": {}, "tree_info": [0],
    "trees": [{"tree_param": {}, "left_children": [2, -1, -1, -1], "right_children": [1, -1, -1, -1],
      "split_indices": [0, 0, 0, 2147483647], "split_conditions": [2E0, 2.5E0, 5E-1, NaN],
      "default_left": [true, false, false, true], "loss_changes": [Infinity, 0E0, 0E0, -Infinity],
      "sum_hessian": [2E0, 1E0, 1E0, 0E0]}]}}}})";

const std::string small_lightgbm =
    "tree\nnum_tree_per_iteration=1\nmax_feature_idx=0\nobjective=regression\nfeature_names=x\n"
    "feature_infos=[0:9]\n\nTree=0\nnum_leaves=2\nnum_cat=0\nsplit_feature=0\nsplit_gain=1\n"
    "threshold=1.5\ndecision_type=0\nleft_child=-1\nright_child=-2\nleaf_value=1 3\n"
    "leaf_count=1 1\ninternal_count=2\n\nend of trees\n";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST(Import, ReadsAFileHoweverItWasSaved) {
  const Workspace work;
  for (const std::string& text : {small_xgboost, small_lightgbm}) {
    work.output_of("import - --model clean.bin", text);
    EXPECT_THAT(numbers_in(work.output_of("predict clean.bin", "x\n1\n2\nNA\n")),
                ElementsAre(1, 3, 1));
    const Outcome edited = work.shell(R"(sed 's/$/\r/' | boostbin import -)", "\ufeff\n" + text);
    ASSERT_EQ(edited.status, 0) << edited;
    EXPECT_EQ(work.read("model.bin"), work.read("clean.bin"));
  }
}

TEST(Import, NamesTheFaultAndKeepsTheOldModel) {
  const auto xgboost = [](auto from, auto to) { return replaced(small_xgboost, from, to); };
  const auto lightgbm = [](auto from, auto to) { return replaced(small_lightgbm, from, to); };
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "neither XGBoost's JSON or UBJSON nor LightGBM's text"},
      {"{i\x01k" + std::string(200'000, '['), "not valid UBJSON"},
      {"{i\x01k[$Z#L\x01\x01\x01\x01\x01\x01\x01\x01}", "not valid UBJSON"},
      {"\x80\x04pickle", "not a pickle"},
      {R"([{"nodeid": 0}])", "not dump_model"},
      {std::string(200'000, '[') + std::string(200'000, ']'), "not dump_model"},
      {small_xgboost.substr(0, 300), "not valid JSON near byte"},
      {xgboost("[2, -1,", "[0, -1,"), "tree 0: a node has two parents"},
      {xgboost("[2, -1,", "[4, -1,"), "tree 0: a node lies outside the tree"},
      {xgboost("[2, -1,", "[3, -1,"), "tree 0: a leaf's value or a cover is not finite"},
      {xgboost("[0, 0, 0,", "[1, 0, 0,"), "a feature that does not exist"},
      {xgboost("[2E0, 1E0, 1E0, 0E0]", "[2E0]"), "sum_hessian is too short"},
      {xgboost("[2E0, 2.5", "[{}, 2.5"), "split_conditions holds something other than a number"},
      {xgboost(R"(feature": "1")", R"(feature": "4000000000")"), "num_feature holds 4000000000"},
      {xgboost("[0]", "[1]"), "tree_info holds 1"},
      {replaced(xgboost("reg:squarederror", "binary:logistic"), R"("5E-1")", R"("1")"),
       "base_score is out of range"},
      {replaced(xgboost("[true,", "[false,"), R"("tree_param")",
                R"("split_type": [1], "categories_nodes": [0], "categories_segments": [0],
                  "categories_sizes": [1], "categories": [2000000000], "tree_param")"),
       "column 'x': there are more categories than the limit"},
      {small_lightgbm.substr(0, 200), "ends before 'end of trees'"},
      {lightgbm("num_leaves=2", "num_leaves=2000000000"), "leaf_value has 2 values"},
      {lightgbm("left_child=-1", "left_child=0"), "a node has two parents"},
      {lightgbm("right_child=-2", "right_child=-3"), "right_child holds -3"},
      {lightgbm("decision_type=0", "decision_type=1"), "threshold holds 1.5"},
      {lightgbm("1 3", "1 inf"), "not finite"},
      {lightgbm("names=x", "names=\xff"), "is not UTF-8"},
      {lightgbm("regression", "\x1b[2J"), R"(the objective '\x1b[2J' cannot be imported)"},
      {small_lightgbm + R"(boostbin_codes:{"columns": []})", "lists 0 inputs, but the model has 1"},
  };
  const Workspace work;
  work.write("model.bin", "old");
  for (const auto& [text, cause] : cases) {
    work.write("theirs", text);
    const Outcome outcome = work.run("import theirs");
    EXPECT_EQ(outcome.status, 1) << cause;
    EXPECT_THAT(outcome.errors, HasSubstr("theirs: "));
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
  }
  EXPECT_EQ(work.read("model.bin"), "old");
}

TEST(Import, KeepsThresholdsThatFloat32CannotHold) {
  const Workspace work;
  const size_t tree = small_lightgbm.find("Tree=0");
  const std::string close = replaced(small_lightgbm.substr(tree), "1.5", "1.500000001");
  work.output_of("import -", replaced(small_lightgbm, "end of trees", close));
  EXPECT_THAT(numbers_in(work.output_of("predict model.bin", "x\n1.5\n1.500000001\n1.500000002\n")),
              ElementsAre(2, 4, 6));
  work.output_of("import -", replaced(small_lightgbm, "1.5", "1700000000.5"));
  EXPECT_THAT(numbers_in(work.output_of("predict model.bin", "x\n1700000000\n1700000001\nNA\n")),
              ElementsAre(1, 3, 1));
  work.output_of("import -", replaced(small_lightgbm, "1.5", "1e60"));
  EXPECT_THAT(numbers_in(work.output_of("predict model.bin", "x\n1e59\n1e61\n")),
              ElementsAre(1, 3));
}

TEST(Import, WarnsOfWhatMayDifferFromTheOtherTool) {
  const Workspace work;
  work.output_of("train --label y --rounds 3", "x,y\n1,2\n2,3\n3,9\n");
  const std::string stopped =
      replaced(work.output_of("export model.bin --to xgboost"), R"("attributes":{)",
               R"("attributes":{"best_iteration":"1",)");
  EXPECT_THAT(work.run("import -", stopped).errors, HasSubstr("--rounds 2"));
  EXPECT_EQ(json_number(work.output_of("inspect model.bin --json"), "rounds"), 3);
  work.output_of("import -", replaced(stopped, R"("best_it)", R"("scikit_learn":"{}","best_it)"));
  EXPECT_EQ(json_number(work.output_of("inspect model.bin --json"), "rounds"), 2);
}

TEST(Import, ReadsLightgbmsOlderText) {
  const Workspace work;
  const std::string oldest = replaced(small_lightgbm, "end of trees", "feature importances:\nx=1");
  EXPECT_THAT(work.run("import -", oldest).errors, HasSubstr("before LightGBM's format v2"));
  const std::string old = replaced(oldest, "tree\n", "tree\nversion=v2\n");
  work.output_of("import -", old);
  EXPECT_THAT(numbers_in(work.output_of("predict model.bin", "x\n1\n2\n")), ElementsAre(1, 3));

  const std::string forest = replaced(old, "regression", "binary\naverage_output");
  EXPECT_THAT(work.run("import -", forest).errors, HasSubstr("averaged predictions"));
  EXPECT_EQ(work.run("import -", replaced(forest, "=1 3", "=-1 3")).status, 0);
}

TEST(Import, ReadsUnsignedCategoriesThatXgboostStoredAsSigned) {
  const Workspace work;
  const std::string cats = R"("cats": {"enc": [{"type": 12, "values": [3, 7, -2]}]}, "tree_info")";
  work.output_of("import -", replaced(small_xgboost, R"("tree_info")", cats));
  EXPECT_THAT(numbers_in(work.output_of("predict model.bin", "x\n7\n65534\n")), ElementsAre(1, 3));
}

TEST(Import, FindsCategoriesWhoseNamesHaveBlanksAtTheirEnds) {
  const Workspace work;
  const std::string split =
      replaced(replaced(small_lightgbm, "num_cat=0", "num_cat=1"), "threshold=1.5\ndecision_type=0",
               "threshold=0\ncat_boundaries=0 1\ncat_threshold=3\ndecision_type=1");
  const std::string model = replaced(split, "[0:9]", "0:1:2") + "\npandas_categorical:";
  work.output_of("import -", model + R"([[" ?", "a ", "b"]])");
  EXPECT_THAT(numbers_in(work.output_of("predict model.bin", "x\n ?\na \nb\n")),
              ElementsAre(1, 1, 3));
  EXPECT_THAT(work.run("import -", model + R"([["a", "a ", "b"]])").errors,
              HasSubstr("two categories are named 'a'"));
}

TEST(Import, ClampsAProbabilityAsTheReleaseThatSavedItDoes) {
  const Workspace work;
  // The margins are those of XGBoost 3.1.3 and 3.2.0.
  for (const auto& [minor, score, margin] : {std::tuple{"1", "1E-9", -20.7232666},
                                             {"1", "0.9999999", 15.9423847},
                                             {"2", "1E-9", -13.8155098},
                                             {"2", "1", 13.7451601}}) {
    std::string text = replaced(small_xgboost, "reg:squarederror", "reg:logistic");
    text = replaced(text, "{", std::string(R"({"version": [3, )") + minor + ", 0], ");
    work.output_of("import -", replaced(text, "5E-1", score));
    EXPECT_NEAR(numbers_in(work.output_of("predict model.bin --kind margin", "x\n1\n"))[0],
                margin + 0.5, 1e-5);
  }
}

/// Gives 3 where the column `a` is above 0.5, and 1 elsewhere.
std::string frame_model(const std::string& infos, const std::string& lists) {
  std::string text = replaced(small_lightgbm, "max_feature_idx=0", "max_feature_idx=1");
  text = replaced(replaced(text, "names=x", "names=a b"), "[0:9]", infos);
  return replaced(text, "=1.5", "=0.5") + "pandas_categorical:" + lists + '\n';
}

TEST(Import, FindsTheColumnsOfAFramesCategoriesOrAsks) {
  const Workspace work;
  const std::string sizes = R"([["S", "M", "L"]])";
  const auto predictions = [&](const std::string& rows) {
    return numbers_in(work.output_of("predict model.bin", "a,b\n" + rows));
  };
  work.output_of("import -", frame_model("[0:2] -1:0:7", sizes));
  EXPECT_THAT(predictions("S,7\nL,0\n"), ElementsAre(1, 3));
  work.output_of("import -", frame_model("[0:1] -1:0:1:2", sizes));
  EXPECT_THAT(predictions("0,S\n1,L\n"), ElementsAre(1, 3));

  for (const std::string& doubtful :
       {frame_model("[0:2] -1:0:1:2", sizes), frame_model("[0:2] -1:0:1", sizes),
        frame_model("[0:1] -1:0:1:2", "[[10, 20, 30]]"), frame_model("[0:9] [0:9]", sizes)}) {
    const Outcome outcome = work.run("import -", doubtful);
    EXPECT_EQ(outcome.status, 1) << doubtful;
    EXPECT_THAT(outcome.errors, HasSubstr("with --categorical"));
  }
  work.output_of("import - --categorical a", frame_model("[0:2] -1:0:1:2", sizes));
  EXPECT_THAT(predictions("S,2\nM,0\n"), ElementsAre(1, 3));
  for (const std::string names : {"a,b", "c", "b"}) {
    EXPECT_EQ(work.run("import - --categorical " + names, frame_model("[0:2] 0:7", sizes)).status,
              2);
  }
}

TEST(Import, AForestIsNotCutShort) {
  const Workspace work;
  work.output_of("train --label y --rounds 2", "x,y\n1,2\n2,3\n3,9\n");
  for (const std::string& text : {replaced(work.output_of("export model.bin --to xgboost"),
                                           R"(parallel_tree":"1)", R"(parallel_tree":"2)"),
                                  replaced(work.output_of("export model.bin --to lightgbm"),
                                           "objective=", "average_output\nobjective=")}) {
    work.output_of("import - --model forest.bin", text);
    EXPECT_THAT(work.run("predict forest.bin --rounds 1", "x\n1\n").errors,
                HasSubstr("is a forest"));
  }
}

TEST(Exchange, XgboostGetsNamesThatItsMatricesAllow) {
  const Workspace work;
  const std::string rows = "price [<9],y\n1,2\n2,3\n3,9\n";
  work.output_of("train --label y --rounds 1", rows);
  const Outcome exported = work.run("export model.bin --to xgboost");
  EXPECT_THAT(exported.output, HasSubstr(R"("feature_names":["price __9_"])"));
  EXPECT_THAT(exported.errors, HasSubstr("which become 'price __9_'"));
  work.output_of("import -", exported.output);
  EXPECT_EQ(work.run("predict model.bin", rows).status, 0);
}

TEST(Exchange, ARoundTripReadsTheSameTable) {
  const Workspace work;
  work.write("rows.csv",
             "the day,\"a\"\"b\",*/,sold\n02.01.2024,Zürich,-9,no\n03.01.2024,<script>,1,yes\n"
             "04.01.2024,Zürich,2,maybe\n05.01.2024,\"x,y\",-9,yes\n06.01.2024,,3,no\n");
  work.output_of(
      "train --data rows.csv --label sold --rounds 9 --min-child-weight 0 --missing=-9,'\"\"' "
      "--date-format %d.%m.%Y");
  const std::string classes = work.output_of("predict model.bin rows.csv --kind class");
  EXPECT_EQ(classes, "prediction\nno\nyes\nmaybe\nyes\nno\n");
  for (const std::string format : {"xgboost", "LightGBM"}) {
    const Outcome exported = work.run("export model.bin --to " + format);
    EXPECT_THAT(exported.errors, HasSubstr("give NaN for '-9'"));
    work.output_of("import - --model back.bin", exported.output);
    EXPECT_EQ(work.output_of("predict back.bin rows.csv --kind class --strict"), classes);
    EXPECT_NEAR(json_number(work.output_of("eval back.bin rows.csv --json"), "logloss"),
                json_number(work.output_of("eval model.bin rows.csv --json"), "logloss"), 1e-6);
  }
}

TEST(Exchange, RefusesByNameAndWritesNothing) {
  const Workspace work;
  const std::string rows = "x,years,y\n1,1,2\n2,2,3\n3,1,9\n";
  work.output_of("train --label y --rounds 1 --model rate.bin --exposure years", rows);
  work.output_of("train --label y --rounds 1 --objective quantile --quantiles 0.1,0.9", rows);
  work.output_of("train --rounds 1 --model wide.bin", "1 2000000000:1\n2 1:1\n5 1:2\n");
  work.write("theirs", small_lightgbm);
  const std::vector<std::string> before = work.files();
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {"export rate.bin --to lightgbm -o out", 1,
       "LightGBM cannot hold the exposure column 'years'"},
      {"export model.bin --to xgboost -o out --codes codes", 1, "cannot hold several quantiles"},
      {"export wide.bin --to c -o out", 1, "index 2000000000 is past the limit"},
      {"export model.bin", 2, "--to is required"},
      {"export model.bin --to pmml", 2, "not one of xgboost, lightgbm, onnx, c"},
      {"export model.bin --to c --prefix 'a;b'", 2, "not a name in C"},
      {"export model.bin --to c -o model.bin", 2, "model.bin"},
      {"export model.bin --to c -o out --codes ./out", 2, "would go to the same place"},
      {"export model.bin --to c --codes -", 2, "would go to the same place"},
      {"import theirs --model theirs", 2, "theirs"},
      {"import theirs --model out --columns a,b", 2, "needs 1 different names"},
      {"import theirs --model out --label x", 2, "column 'x' is a feature"},
      {"import theirs --model out --codes theirs", 1, "a code table is a JSON object"},
  };
  for (const auto& [arguments, status, cause] : cases) {
    const Outcome outcome = work.run(arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
    EXPECT_EQ(outcome.output, "");
  }
  EXPECT_EQ(work.files(), before);
}

}  // namespace
}  // namespace boostbin
