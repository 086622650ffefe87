#include "tree/turn.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "base/random.hpp"
#include "features/suitable_turns.hpp"
#include "support/problems.hpp"
#include "support/random_data.hpp"

namespace boostbin {
namespace {

TEST(Turn, EachRowHasOneAndEachTurnListsItsRows) {
  for (const uint32_t rows : {1, 17, 1000, 4099}) {
    std::vector<uint32_t> times_taken(rows);
    for (uint32_t round = 0; round < Turn::of_round(0, 5, rows, 0).turns; ++round) {
      const Turn turn = Turn::of_round(round, 5, rows, 0);
      for (uint32_t place = 0; place < turn.rows_among(rows); ++place) {
        const uint32_t row = turn.row_at(place);
        ++times_taken.at(row);
        // A rank that starts at this row agrees.
        EXPECT_TRUE(turn.has(row) && Turn::of_round(round, 5, rows, row).has(0));
      }
    }
    EXPECT_EQ(times_taken, std::vector<uint32_t>(rows, 1));
  }
}

TEST(Turn, SuitsOnlyALargeTableWhoseTurnsAreAlike) {
  constexpr uint32_t rows = 16'384;
  Problem problem = test::problem_of(test::random_dataset(rows, {{.bins = 4}}, 1));
  RowVector<double>& labels = problem.training.data.targets.labels;
  for (uint32_t row = 0; row < rows; ++row) labels[row] = RandomKey(1).below(row, 50) == 0 ? 1 : 0;
  TaskParameters task;
  task.objective = ObjectiveKind::squared;
  EXPECT_EQ(suitable_turns(task, problem, rows), 1);
  EXPECT_EQ(suitable_turns(task, problem, rows / 4), 4);

  task.objective = ObjectiveKind::absolute;
  EXPECT_EQ(suitable_turns(task, problem, rows / 4), 1);

  task.objective = ObjectiveKind::squared;
  for (uint32_t row = 0; row < rows; ++row) labels[row] = row < rows / 50 ? 1 : 0;
  EXPECT_EQ(suitable_turns(task, problem, rows / 4), 1);
}

TEST(Turn, DoesNotSuitATableThatIsGroupedByACategory) {
  constexpr uint32_t rows = 16'384;
  constexpr uint32_t categories = 40;
  Problem problem =
      test::problem_of(test::random_dataset(rows, {{.bins = categories, .categorical = true}}, 1));
  TaskParameters task;
  task.objective = ObjectiveKind::squared;
  EXPECT_EQ(suitable_turns(task, problem, rows / 4), 4);

  std::vector<Bin> bins(rows);
  DenseColumn& column = problem.training.data.bins.columns.front();
  column.read(0, bins);
  std::ranges::sort(bins);
  column = DenseColumn(rows, categories);
  column.write(0, bins);
  EXPECT_EQ(suitable_turns(task, problem, rows / 4), 1);
}

}  // namespace
}  // namespace boostbin
