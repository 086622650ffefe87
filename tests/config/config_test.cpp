#include <gmock/gmock.h>

#include <cstdlib>
#include <set>

#include "boostbin/error.hpp"
#include "config/parameter_reader.hpp"
#include "config/reference.hpp"
#include "config/settings.hpp"
#include "storage/output_file.hpp"
#include "support/command.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using TextPairs = std::vector<std::pair<std::string, std::string>>;

/// Every key that `parameters` was given, as TOML.
std::string given_keys(Parameters parameters) {
  std::string toml;
  for (const Key& key : keys_of(parameters)) {
    if (key.given()) toml += std::string(key.name) + " = " + value_toml(key) + '\n';
  }
  return toml;
}

/// What a config and flags mean, or why they are refused.
std::string meaning_of(std::string_view config, const TextPairs& flags = {}) {
  try {
    ParameterReader reader;
    for (const auto& [name, text] : flags) reader.read_flag(name, text);
    reader.read_text(config, "c.toml");
    const Parameters parameters = reader.parameters();
    validate(parameters);
    return given_keys(parameters);
  } catch (const UsageError& error) {
    return "refused: " + std::string(error.what()) + " / " + error.remedy();
  }
}

TEST(Config, ReadsOrdinaryVariationsAsTheCleanFile) {
  const std::string clean = "label = \"größe\"\nignore = [\"a\", \"b c\"]\nlearning_rate = 0.05\n";
  for (const std::string config : {
           "label = \"größe\"\r\nignore = [\"a\", \"b c\"]\r\nlearning_rate = 0.05\r\n",
           "label = \"größe\"\rignore = [\"a\", \"b c\"]\rlearning_rate = 0.05",
           "\xEF\xBB\xBFlabel = größe\nignore = [\"a\", \"b c\"]\nlearning_rate = 5e-2",
           "\n label\t= 'größe' # why\n\n# so\nignore = [\n 'a',\n 'b c',\n]\nlearning_rate=0.05",
           "label\u00a0=\u00a0 \"größe\"\nignore = [\"a\", \"b c\"]\nlearning_rate = 0.05\u00a0",
           "Label = \"größe\"\nIGNORE = [\"a\", \"b c\"]\nLearning-Rate = 0.05",
           "label = größe # why\nignore = a, b c\nlearningRate = .05",
           "label = “größe”\nignore = [“a”, “b c”]\nlearning rate = 0,05",
           "---\nlabel: größe\nignore: [a, b c]\nlearning_rate: 0.05",
           "; note\n// note\nlabel = \"größe\";\nignore = [\"a\", \"b c\"],\nlearning_rate = 0.05,",
           "[columns]\nlabel = \"größe\"\nignore = \"a,b c\"\n[model]\neta = \"0.05\"",
           "target = [\"größe\"]\nignore_column = \"a, b c,\"\nparams.shrinkage_rate = +0.05",
       }) {
    EXPECT_EQ(meaning_of(config), clean) << config;
  }
}

TEST(Config, ReadsEachKindOfValue) {
  for (const auto& [config, meaning] : TextPairs{
           {"header = True", "header = true"},
           {"header = no", "header = false"},
           {"rounds = 1e3", "rounds = 1000"},
           {"rounds = 1_000", "rounds = 1000"},
           {"n_estimators = 100.0", "rounds = 100"},
           {"rounds = 010", "rounds = 10"},
           {"seed = -9223372036854775807", "seed = -9223372036854775807"},
           {"max_depth = -1", "max_depth = 0"},
           {"n_jobs = -1", "threads = 0"},
           {"alpha = 2", "l1 = 2"},
           {"l2 = -0.0", "l2 = 0"},
           {"objective = binary:logistic", R"(objective = "binary")"},
           {"objective = \"RMSE\"", R"(objective = "squared")"},
           {"grow_policy = 'lossguide'", R"(growth = "leaf")"},
           {"device = GPU", R"(device = "cuda")"},
           {"delimiter = tab", R"(delimiter = "\u0009")"},
           {"delimiter = '\\t'", R"(delimiter = "\u0009")"},
           {"delimiter = ;", R"(delimiter = ";")"},
           {"thousands = ' '", R"(thousands = " ")"},
           {"positive = 1", R"(positive = "1")"},
           {"positive = true", R"(positive = "true")"},
           {"positive = 2024-01-31", R"(positive = "2024-01-31")"},
           {"missing = [-999, -1.0, '']", R"(missing = ["-999", "-1.0", ""])"},
           {"missing = []", "missing = []"},
           {"date_format = %d/%m/%Y %H:%M", R"(date_format = "%d/%m/%Y %H:%M")"},
           {R"(label = "in\out")", R"(label = "in\\out")"},
           {"label = driver's age", R"(label = "driver's age")"},
           {"monotone = { age = 1, 'a:b' = -1 }", R"(monotone = { "a:b" = -1, "age" = 1 })"},
           {"monotone = {\"age\": +1}", R"(monotone = { "age" = 1 })"},
           {"[monotone]\nage = 1", R"(monotone = { "age" = 1 })"},
           {"class_weight = { yes = 2.5 }", R"(class_weight = ["yes:2.5"])"},
           {"class_weight = 'balanced'", R"(class_weight = ["balanced"])"},
           {"interactions = [[a, b], [c]]", R"(interactions = [["a", "b"], ["c"]])"},
       }) {
    EXPECT_EQ(meaning_of(config), meaning + '\n') << config;
  }
}

TEST(Config, RefusesWithTheLineAndTheCause) {
  for (const auto& [config, cause] : TextPairs{
           {"\nmax_dpeth = 3", "c.toml:2: unknown key 'max_dpeth' / did you mean 'max_depth'?"},
           {"num_leafs = 3", "did you mean 'max_leaves'?"},
           {"zzz = 3", "train --help"},
           {"scale_pos_weight = 3", "class_weight"},
           {"eta = 0.1\nlearning_rate = 0.2", "c.toml:2: 'learning_rate' and 'eta' on line 1"},
           {"rounds = 1\nrounds = 2", "c.toml:2: "},
           {"label = \"y\nrounds = 2", "c.toml:1: "},
           {"ignore = [\"a\"\nrounds = 2", "c.toml:2: "},
           {"label =", "c.toml:1: "},
           {"label = \"gr\xF6\xDF\"", "UTF-8"},
           {std::string("\xFF\xFEl\0a\0", 6), "UTF-8"},
           {"rounds = 1,000", "'1,000' is not clearly a whole number"},
           {"rounds = '1.000'", "'1.000' is not clearly a whole number"},
           {"rounds = 1.000", "'1.000' is not clearly a whole number"},
           {"l2 = 1,500", "'1,500' is not clearly a finite number"},
           {"rounds = 2.5", "whole number"},
           {"rounds = 99999999999", "out of range"},
           {"rounds = [1, 2]", "one value"},
           {"label = { a = 1 }", "table"},
           {"eta = nan", "finite"},
           {"eta = 0", "c.toml:1: key 'eta': 0 is out of range (above 0, up to 1)"},
           {"max_depth = 65", "(0, or 1 to 64)"},
           {"max_bins = 3", "(4 to 65535)"},
           {"header = maybe", "true or false"},
           {"objective = 'poison'", "did you mean 'poisson'?"},
           {"objective = 'quantile'\nalpha = 0.9", "LightGBM"},
           {"monotone_constraints = [1, -1]", "by number"},
           {"monotone = { a = 2 }", "1, -1 or 0"},
           {"interactions = ['a', 'b']", "list of lists"},
           {"quantiles = [0.1]", "only to the quantile objective"},
           {"objective = 'quantile'\nquantiles = [10, 90]", "below 1"},
           {"objective = 'squared'\nclass_weight = 'balanced'", "does not apply"},
           {"categorical = 'a'\nnumeric = 'a'", "both categorical and numeric"},
           {"label = 'y'\nignore = 'y'", "both label and ignore"},
           {"resume = true", "needs a checkpoint"},
           {"device = 'cuda:x'", "cuda:N"},
           {"data = '-'\nvalid = '-'", "twice"},
           {std::string(most_config_bytes + 1, ' '), "at most 4 MiB"},
           {"a = " + std::string(100'000, '['), "c.toml:1: "},
           {joined(Names(200'000, "a.'b'"), ".") + " = 1", "too deeply"},
       }) {
    EXPECT_THAT(meaning_of(config), testing::AllOf(HasSubstr("refused"), HasSubstr(cause)))
        << config.substr(0, 80);
  }
}

TEST(Flags, WinOverTheConfigAndAddUpWhenRepeated) {
  EXPECT_EQ(
      meaning_of(
          "ignore = ['x']\nrounds = 1\nweight = 'w'",
          {{"ignore", "a"}, {"rounds", "2"}, {"ignore", "b"}, {"rounds", "3"}, {"weight", ""}}),
      "weight = \"\"\nignore = [\"a\", \"b\"]\nrounds = 3\n");
}

TEST(Flags, SpellListsWithCommas) {
  const auto meaning = [](const char* name, const char* text) {
    return meaning_of("", {{name, text}});
  };
  EXPECT_EQ(meaning("ignore", R"(a, "b,c",[kg] d)"), "ignore = [\"a\", \"b,c\", \"[kg] d\"]\n");
  EXPECT_EQ(meaning("missing", ",-"), "missing = [\"\", \"-\"]\n");
  EXPECT_EQ(meaning("monotone", "age:1,price:-1"), "monotone = { \"age\" = 1, \"price\" = -1 }\n");
  EXPECT_EQ(meaning("interactions", "a,b;c"), "interactions = [[\"a\", \"b\"], [\"c\"]]\n");
  EXPECT_THAT(meaning("label", "\xFF"), HasSubstr("not UTF-8"));
}

TEST(Config, TakesPathsRelativeToItselfAndFlagsToTheWorkingFolder) {
  const Workspace folder;
  folder.write("a/x,y.csv", "");
  folder.write("a/c.toml",
               "data = 'x,y.csv'\nvalid = 'v.csv, /w.csv, -'\nmodel = 'm'\ncheckpoint = 'c'");
  ParameterReader reader;
  reader.read_flag("checkpoint", "here");
  reader.read_file(folder.path("a/c.toml"));
  const Parameters parameters = reader.parameters();
  EXPECT_THAT(*parameters.data, ElementsAre(folder.path("a/x,y.csv")));
  EXPECT_THAT(*parameters.valid, ElementsAre(folder.path("a/v.csv"), "/w.csv", "-"));
  EXPECT_EQ(*parameters.model, folder.path("a/m"));
  EXPECT_EQ(*parameters.boosting.checkpoint, "here");
}

TEST(Settings, ReadBackAsThemselvesForEveryObjective) {
  Parameters parameters;
  parameters.columns.label = "a\"b\\\n\x1b é";
  parameters.cells.missing = Names{};
  parameters.tree.l2 = 1e300;
  parameters.tree.l1 = 0.1 + 0.2;
  parameters.tree.min_gain = 1234.5;
  parameters.tree.monotone = {{"a.b=c", -1}, {"'q'", 1}, {" x", 1}};
  parameters.tree.interactions = {{"a,b", "c"}, {"d"}};
  for (size_t objective = 0; objective < all_traits().size(); ++objective) {
    parameters.task.objective = static_cast<ObjectiveKind>(objective);
    const std::string toml = settings_toml(parameters);
    EXPECT_EQ(meaning_of(toml), toml);
    EXPECT_EQ(*parse_settings(toml).columns.label, *parameters.columns.label);
    EXPECT_EQ(*parse_settings(toml).tree.l1, *parameters.tree.l1);
  }
}

TEST(Settings, HoldNothingOfTheRun) {
  const Parameters run = parse_settings(
      "data = 'd'\nvalid = 'v'\nmodel = 'm'\nformat = 'libsvm'\ndelimiter = ';'\nheader = false\n"
      "bad_rows = 'skip'\nauto = true\ninit_model = 'i'\ncheckpoint = 'c'\ncheckpoint_every = 3\n"
      "resume = true\ndevice = 'cuda'\nthreads = 7\ntemp_dir = 't'");
  EXPECT_EQ(settings_toml(run), settings_toml({}));
  EXPECT_THAT(settings_toml(parse_settings("seed = 4")), HasSubstr("seed = 4\n"));
  EXPECT_THAT(settings_toml({}), Not(HasSubstr("quantiles")));
}

TEST(Settings, AreCheckedForLibraryCallersToo) {
  Parameters parameters;
  EXPECT_NO_THROW(validate(parameters));
  parameters.sampling.subsample = 1.5;
  EXPECT_THROW(validate(parameters), UsageError);
}

TEST(Keys, ShareNoSpelling) {
  Parameters parameters;
  std::set<std::string> seen;
  for (const Key& key : keys_of(parameters)) {
    for (const auto spelling : spellings_of(key.name, key.aliases)) {
      EXPECT_TRUE(seen.insert(plain_word(spelling)).second) << spelling;
    }
  }
}

TEST(Keys, ReferencePageIsCurrent) {
  const std::string page = source_path("docs/keys.md");
  if (std::getenv("BOOSTBIN_UPDATE_DOCS") != nullptr) write_file(page, reference_page());
  EXPECT_EQ(read_whole_file(page), reference_page()) << "run with BOOSTBIN_UPDATE_DOCS=1";
}

}  // namespace
}  // namespace boostbin
