#include "cli/shop.hpp"

namespace boostbin {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// The first card with this title.
std::string card_in(const std::string& page, const std::string& title) {
  const size_t start = page.find("<h3>" + title + "</h3>");
  EXPECT_NE(start, std::string::npos) << title;
  return page.substr(start, page.find("</figure>", start) - start);
}

/// A page that needs nothing else, and has a number wherever it draws.
testing::Matcher<std::string> is_sound_page() {
  std::vector<testing::Matcher<std::string>> checks{testing::StartsWith("<!DOCTYPE html>"),
                                                    testing::EndsWith("</html>\n")};
  for (const char* part : {"<script", "<img", "<link", "://", "url(", "@import", "nan ", "nan%",
                           "nan<", "nanh", "nanL", "inf ", "inf%"}) {
    checks.push_back(Not(HasSubstr(part)));
  }
  return testing::AllOfArray(checks);
}

TEST(Report, DrawsWhatSuitsEachTask) {
  struct Task {
    std::string label;
    std::string flags;
    std::vector<std::string> cards;
  };
  for (const Task& task : std::vector<Task>{
           {"price", "", {"Residuals", "Calibration", "rmse"}},
           {"price", "--objective poisson", {"Residuals", "poisson_deviance"}},
           {"price", "--objective quantile --quantiles 0.1,0.9", {"Coverage", "pinball"}},
           {"sold", "", {"ROC curve", "Calibration", "Confusion matrix", "auc"}},
           {"band", "--categories target", {"Confusion matrix", "Calibration", "logloss"}}}) {
    SCOPED_TRACE(task.label + ' ' + task.flags);
    const Shop shop(task.label, "--rounds 4 " + task.flags);
    const std::string page = shop.output_of("report model.bin shop.csv");
    EXPECT_THAT(page, is_sound_page());
    for (const std::string& title : task.cards) card_in(page, title);
    for (const char* title : {"What moves each prediction", "size", "Gain"}) {
      EXPECT_THAT(card_in(page, title), HasSubstr("<path"));
    }
  }
}

TEST(Report, DrawsRankingSurvivalAndModelsThatLearntNothing) {
  const Workspace folder;
  for (const auto& [flags, rows, title] : std::vector<std::array<std::string, 3>>{
           {"", "2 qid:1 1:3\n0 qid:1 2:1\n1 qid:2 1:2\n0 qid:2 2:5\n", "Outcome by score"},
           {"--label t --event e", "x,t,e\n7,2,1\n7,3,1\n4,8,0\n4,9,1\n", "Outcome by score"},
           {"--label y --objective squared", "x,y\n5,3\n5,3\n", "Residuals"},
           {"--label y --objective squared", "x,y\ninf,1e30\n,0\n-inf,-1e30\n", "x"}}) {
    folder.output_of("train --rounds 2 --min-child-weight 0 " + flags, rows);
    const std::string page = folder.output_of("report model.bin -", rows);
    EXPECT_THAT(page, is_sound_page()) << rows;
    card_in(page, title);
    EXPECT_THAT(folder.output_of("report model.bin --rounds 0"), is_sound_page()) << rows;
  }
}

TEST(Report, ShowsTheFiguresOfEvalAndPredict) {
  const Shop shop("sold", "--rounds 2 --max-depth 1");
  const std::string page = shop.output_of("report model.bin shop.csv");
  const std::string tile = "<dt>logloss</dt><dd>";
  EXPECT_NEAR(std::stod(page.substr(page.find(tile) + tile.size())),
              json_number(shop.output_of("eval model.bin shop.csv --json"), "logloss"), 1e-4);

  const std::vector<double> chances = numbers_in(shop.output_of("predict model.bin shop.csv"));
  const std::vector<double> prices = numbers_in(shop_table(), 2);
  std::array<int, 4> counts{};
  for (size_t row = 0; row < prices.size(); ++row) {
    ++counts[(prices[row] > 48 ? 2 : 0) + (chances[row] > 0.5 ? 1 : 0)];
  }
  std::string pattern;
  for (const int count : counts) pattern += ".*>" + std::to_string(count) + "</td>";
  EXPECT_THAT(card_in(page, "Confusion matrix"), testing::ContainsRegex(pattern));
}

TEST(Report, PlacesPartialDependenceAlikeWithAndWithoutData) {
  const Shop shop("price", "--rounds 100 --max-depth 1 --learning-rate 1 --l2 0");
  for (const std::string data : {"", "shop.csv"}) {
    const std::string card = card_in(shop.output_of("report model.bin " + data), "colour");
    // The colours add 20, 0 and -20, so the bars run from the middle to either end.
    for (const auto& [colour, end] : {std::pair{">blue<", 1000}, {">green<", 500}, {">red<", 0}}) {
      const size_t path = card.find("d=\"M", card.find(colour));
      EXPECT_NEAR(std::stod(card.substr(card.find('M', path) + 1)), 500, 5) << colour;
      EXPECT_NEAR(std::stod(card.substr(card.find('L', path) + 1)), end, 5) << colour;
    }
  }
}

TEST(Report, NeedsNoDataAndNoLabels) {
  const Shop shop;
  const Outcome alone = shop.shell("cat model.bin | boostbin report - --output r.html");
  EXPECT_EQ(alone.output + alone.errors, "");
  EXPECT_THAT(shop.read("r.html"), AllOf(is_sound_page(), HasSubstr("<h3>Gain so far"),
                                         HasSubstr("<h3>size"), Not(HasSubstr("<h2>SHAP"))));
  const std::string rows = "size,colour\n3,red\n";
  EXPECT_THAT(shop.run("report model.bin -", rows),
              AllOf(is_refusal(1, "price"), is_refusal(1, "--unlabelled")));
  EXPECT_THAT(shop.output_of("report model.bin - --unlabelled", rows),
              AllOf(is_sound_page(), HasSubstr("<h2>SHAP"), Not(HasSubstr("<h2>Fit"))));
  EXPECT_THAT(shop.run("report model.bin -", shop_table(0)), is_refusal(1, "no rows"));
  EXPECT_THAT(shop.run("report model.bin --training-data shop.csv -o shop.csv"),
              is_refusal(2, "shop.csv"));
}

TEST(Report, GivesTheSameBytesOnAnyThreads) {
  const Shop shop("band", "--rounds 3");
  shop.write("many.csv", shop_table(40'000));
  const std::string command = "report model.bin many.csv --training-data shop.csv --threads ";
  const std::string page = shop.output_of(command + "1");
  EXPECT_THAT(card_in(page, "logloss"), AllOf(HasSubstr("many.csv"), HasSubstr("shop.csv")));
  EXPECT_TRUE(shop.output_of(command + "3") == page);
}

/// Every name is markup in some language.
struct AwkwardNames : Workspace {
  AwkwardNames() {
    std::string rows = "<script>,\"a\"\"b\",*/<img>\n";
    for (int row = 0; row < 24; ++row) {
      rows += std::array{"</svg><script>", "*/", "&lt;"}[row % 3] +
              (row % 4 == 0 ? std::string(",5,") : ",7,") +
              (row % 4 == 0   ? "<img>\n"
               : row % 3 == 0 ? "\"x\"\"y\"\n"
                              : "<link>\n");
    }
    write("<script>.csv", rows);
    output_of("train --data '<script>.csv' --label '*/<img>' --rounds 3 --min-child-weight 0");
  }
};

TEST(Report, ShowsAwkwardNamesAsText) {
  const AwkwardNames folder;
  const std::string page = folder.output_of("report model.bin '<script>.csv'");
  EXPECT_THAT(page, is_sound_page());
  EXPECT_THAT(card_in(page, "&#60;script&#62;"),
              AllOf(HasSubstr(">&#60;/svg&#62;&#60;script&#62;<"), HasSubstr(">&#38;lt;<"),
                    HasSubstr(">*/<")));
  EXPECT_THAT(page, AllOf(HasSubstr(R"(title="a&#34;b")"), HasSubstr(R"(title="x&#34;y")"),
                          Not(HasSubstr("a\"b")), Not(HasSubstr("x\"y"))));
}

TEST(Inspect, KeepsMarkupAsTextInGraphvizAndJson) {
  const AwkwardNames folder;
  EXPECT_THAT(folder.output_of("inspect model.bin --json"),
              AllOf(HasSubstr(R"("name":"a\"b")"), HasSubstr(R"(["&lt;","*/","</svg><script>"])")));
  EXPECT_THAT(folder.output_of("inspect model.bin --tree 0 --dot"),
              HasSubstr(R"(label="a\"b <= )"));
}

}  // namespace
}  // namespace boostbin
