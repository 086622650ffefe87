// What `auto` does past five million cells.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <set>
#include <string>

#include "base/random.hpp"
#include "support/command.hpp"

namespace boostbin {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

/// The label is a smooth function of the first three of six columns, under noise of variance 1/12.
std::string long_table(uint32_t rows, uint64_t seed) {
  std::string table = "a,b,c,d,e,f,y\n";
  for (uint32_t row = 0; row < rows; ++row) {
    const RandomKey key = RandomKey(seed).child(row);
    const auto cell = [&](uint32_t column) { return static_cast<int>(key.below(column, 40)); };
    const double label = std::sin(cell(0) / 5.0) + (cell(1) * cell(2) / 800.0) + key.unit(9);
    table += fmt::format("{},{},{},{},{},{},{:.3f}\n", cell(0), cell(1), cell(2), cell(3), cell(4),
                         cell(5), label);
  }
  return table;
}

/// The label is the sum of a weight for each of a row's 40 words, out of 3,000. Its variance
/// is 3.3.
std::string bag_of_words(uint32_t rows, uint64_t seed) {
  std::string table;
  for (uint32_t row = 0; row < rows; ++row) {
    const RandomKey key = RandomKey(seed).child(row);
    std::set<uint32_t> words;
    for (uint32_t draw = 0; words.size() < 40; ++draw) words.insert(1 + key.below(draw, 3000));
    double label = 0;
    std::string entries;
    for (const uint32_t word : words) {
      label += RandomKey(0).unit(word) - 0.5;
      entries += fmt::format(" {}:1", word);
    }
    table += fmt::format("{:.3f}{}\n", label, entries);
  }
  return table;
}

/// Each of seven classes is likelier where one of the first seven of twenty columns is high.
std::string seven_classes(uint32_t rows, uint64_t seed) {
  std::string table = "a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t,y\n";
  for (uint32_t row = 0; row < rows; ++row) {
    const RandomKey key = RandomKey(seed).child(row);
    const uint32_t label = key.below(20, 7);
    for (uint32_t column = 0; column < 20; ++column) {
      table += static_cast<char>('0' + key.below(column, 5) + (column == label ? 2 : 0));
      table += ',';
    }
    table += fmt::format("k{}\n", label);
  }
  return table;
}

double metric_of(const Workspace& space, const std::string& name, const std::string& file) {
  return json_number(space.output_of("eval model.bin --json " + file), name);
}

TEST(LargeTables, ALongOneIsTakenInTurnsAndLearntDownToItsNoise) {
  const Workspace space;
  space.write("d.csv", long_table(1'000'000, 1));
  space.write("new.csv", long_table(20'000, 2));
  const Outcome outcome = space.run("train --data d.csv --label y");
  EXPECT_THAT(outcome.errors,
              AllOf(ContainsRegex("row_turns [2-4]"), Not(HasSubstr("refit_leaves"))));
  EXPECT_NEAR(metric_of(space, "rmse", "new.csv"), std::sqrt(1.0 / 12), 0.003);
}

TEST(LargeTables, ManyClassesTakeTurnsOnAShorterOne) {
  const Workspace space;
  space.write("d.csv", seven_classes(260'000, 1));
  space.write("new.csv", seven_classes(20'000, 2));
  const Outcome outcome = space.run("train --data d.csv --label y");
  EXPECT_THAT(outcome.errors, AllOf(HasSubstr("row_turns 2"), HasSubstr("refit_leaves true")));
  // Two rows in five give their class away. In the rest, each other column passes for it if it is
  // 2 or more.
  double least_loss = 0;
  for (int rivals = 0, ways = 1; rivals <= 6; ++rivals, ways = ways * (7 - rivals) / rivals) {
    least_loss +=
        0.6 * ways * std::pow(0.6, rivals) * std::pow(0.4, 6 - rivals) * std::log(1 + rivals);
  }
  EXPECT_NEAR(metric_of(space, "logloss", "new.csv"), least_loss, 0.02);
}

TEST(LargeTables, ManyWeakColumnsGetLongSteps) {
  const Workspace space;
  space.write("d.svm", bag_of_words(130'000, 1));
  space.write("new.svm", bag_of_words(5000, 2));
  const Outcome outcome = space.run("train --data d.svm");
  EXPECT_THAT(outcome.errors, ContainsRegex("learning_rate 0[.][2-4]"));
  EXPECT_LT(metric_of(space, "rmse", "new.svm"), 0.9);
}

}  // namespace
}  // namespace boostbin
