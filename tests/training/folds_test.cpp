#include "folds/folds.hpp"

#include <gmock/gmock.h>

#include <array>
#include <string>
#include <vector>

#include "boostbin/error.hpp"

namespace boostbin {
namespace {

using testing::ElementsAre;

Targets unlabelled(size_t rows) { return {.labels = RowVector<double>(rows)}; }

TEST(StratifiedFolds, EachHasItsFractionOfARareClass) {
  Targets targets;
  for (int row = 0; row < 400; ++row) targets.labels.push_back(row % 50 == 0 ? 1 : 0);
  const Folds folds = stratified_folds(targets, 4, 0);
  std::array<std::array<int, 2>, 4> counts{};
  for (size_t row = 0; row < folds.of_row.size(); ++row) {
    ++counts.at(folds.of_row[row] - 1).at(static_cast<size_t>(targets.labels[row]));
  }
  EXPECT_THAT(counts, testing::Each(ElementsAre(98, 2)));
  EXPECT_NE(folds.of_row, stratified_folds(targets, 4, 1).of_row);
}

TEST(StratifiedFolds, AQueryStaysWhole) {
  Targets targets = unlabelled(120);
  for (uint32_t row = 0; row < 120; ++row) targets.groups.push_back(row % 12);
  const Folds folds = stratified_folds(targets, 3, 0);
  for (size_t row = 12; row < 120; ++row) EXPECT_EQ(folds.of_row[row], folds.of_row[row - 12]);
  EXPECT_EQ(folds.held_out_rows(2).size(), 40);
  EXPECT_EQ(separable_units(targets), 12);
  EXPECT_THROW(stratified_folds(targets, 13, 0), DataError);
}

TEST(Folds, RowsAboveTheCountTakeNoPart) {
  const Folds folds{.count = 2, .of_row = {1, 3, 2, 1, 4, 2}};
  EXPECT_THAT(folds.held_out_rows(1), ElementsAre(0, 3));
  EXPECT_THAT(folds.training_rows(1), ElementsAre(2, 5));
}

TEST(GroupedFolds, TheLargestGroupIsPlacedFirst) {
  const std::vector<std::string> names{"b", "a", "c", "a", " a", "b"};
  EXPECT_THAT(grouped_folds(unlabelled(6), names, 2, 0).of_row, ElementsAre(2, 1, 2, 1, 1, 2));
  EXPECT_THROW(grouped_folds(unlabelled(6), names, 4, 0), DataError);
}

TEST(OrderedFolds, AreLearnedOnlyFromEarlierTimesAndKeepTiesTogether) {
  const Folds folds = ordered_folds(unlabelled(7), {9, 1, 5, 2, 2, 8, 6}, 2);
  EXPECT_THAT(folds.of_row, ElementsAre(2, 0, 1, 0, 0, 2, 1));
  EXPECT_THAT(folds.training_rows(1), ElementsAre(1, 3, 4));
  EXPECT_THAT(folds.training_rows(2), ElementsAre(1, 2, 3, 4, 6));
  EXPECT_THROW(ordered_folds(unlabelled(3), {1, 1, 2}, 2), DataError);
}

}  // namespace
}  // namespace boostbin
