#include "folds/folds.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <span>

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

TEST(GroupedFolds, TheLargestUnitIsPlacedFirst) {
  Targets targets = unlabelled(6);
  targets.units = {7, 90, 3, 90, 90, 7};
  EXPECT_THAT(grouped_folds(targets, 2, 0).of_row, ElementsAre(2, 1, 2, 1, 1, 2));
  EXPECT_EQ(grouped_folds(targets, 4, 0).count, 3);
}

TEST(GroupedFolds, EachHasItsFractionOfARareClass) {
  Targets targets;
  for (uint32_t row = 0; row < 1200; ++row) {
    targets.units.push_back(row % 400);
    targets.labels.push_back(row % 50 == 0 ? 1 : 0);
  }
  const Folds folds = make_folds(targets, 4, 0);
  std::array<std::array<int, 2>, 4> counts{};
  for (size_t row = 0; row < folds.of_row.size(); ++row) {
    ++counts.at(folds.of_row[row] - 1).at(static_cast<size_t>(targets.labels[row]));
  }
  EXPECT_THAT(counts, testing::Each(ElementsAre(294, 6)));
}

TEST(GroupedFolds, TooManyUnitsToPlaceStayWholeAndEven) {
  Targets targets = unlabelled(120'000);
  for (uint32_t row = 0; row < 120'000; ++row) targets.units.push_back(row % 60'000);
  const Folds folds = grouped_folds(targets, 4, 0);
  const std::span<const uint32_t> of_row = folds.of_row;
  EXPECT_TRUE(std::ranges::equal(of_row.first(60'000), of_row.last(60'000)));
  EXPECT_NEAR(folds.held_out_rows(4).size(), 30'000, 900);
}

TEST(OrderedFolds, AreLearnedOnlyFromEarlierTimesAndKeepTiesTogether) {
  Targets targets = unlabelled(7);
  targets.times = {9, 1, 5, 2, 2, 8, 6};
  const Folds folds = make_folds(targets, 3, 0);
  EXPECT_THAT(folds.of_row, ElementsAre(2, 0, 1, 0, 0, 2, 1));
  EXPECT_THAT(folds.training_rows(1), ElementsAre(1, 3, 4));
  EXPECT_THAT(folds.training_rows(2), ElementsAre(1, 2, 3, 4, 6));
  EXPECT_EQ(folds.in_turn(1), 2);
  EXPECT_EQ(ordered_folds(targets, 9).count, 5);
}

TEST(Folds, RowsOfOneTimeOrUnitAreStratified) {
  Targets targets = unlabelled(8);
  const Folds plain = make_folds(targets, 4, 0);
  targets.times.resize(8);
  EXPECT_EQ(make_folds(targets, 4, 0).of_row, plain.of_row);
  targets.times.clear();
  targets.units.resize(8);
  EXPECT_EQ(make_folds(targets, 4, 0).of_row, plain.of_row);
  EXPECT_EQ(make_folds(unlabelled(1), 4, 0).count, 0);
}

}  // namespace
}  // namespace boostbin
