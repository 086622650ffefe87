#include "predict/predictor.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cmath>
#include <thread>

#include "predict/sweep.hpp"
#include "support/random_model.hpp"

namespace boostbin {
namespace {

uint32_t plain_leaf(const Model& model, const Tree& tree, const RowBlock& block, uint32_t row) {
  uint32_t index = 0;
  while (!tree[index].is_leaf()) index = plain_child(model, tree[index], block, row);
  return index;
}

struct Scores {
  std::vector<double> margins;
  std::vector<uint32_t> leaves;

  bool operator==(const Scores&) const = default;
};

Scores plain_scores(const Model& model, const RowBlock& block) {
  Scores scores;
  for (const double intercept : model.intercepts) {
    for (const double offset : block.targets.offsets) scores.margins.push_back(intercept + offset);
  }
  for (size_t tree = 0; tree < model.trees.size(); ++tree) {
    for (uint32_t row = 0; row < block.rows; ++row) {
      scores.leaves.push_back(plain_leaf(model, model.trees[tree], block, row));
      scores.margins[(tree % model.outputs() * block.rows) + row] +=
          model.trees[tree][scores.leaves.back()].value;
    }
  }
  return scores;
}

Scores fast_scores(const Predictor& predictor, const RowBlock& block) {
  Scores scores{std::vector<double>(predictor.outputs() * block.rows),
                std::vector<uint32_t>(predictor.trees() * block.rows)};
  predictor.margins(block, scores.margins);
  predictor.leaves(block, scores.leaves);
  return scores;
}

RowBlock sparse_form(const Model& model, const RowBlock& dense) {
  RowBlock sparse{.rows = dense.rows, .row_starts = {0}, .targets = dense.targets};
  for (uint32_t row = 0; row < dense.rows; ++row) {
    for (uint32_t column = model.schema.columns.size(); column-- > 0;) {
      const float cell = dense.dense_column(column)[row];
      if (model.schema.absent == Absent::zero ? cell == 0 : std::isnan(cell)) continue;
      sparse.columns.push_back(column);
      sparse.values.push_back(cell);
    }
    sparse.row_starts.push_back(sparse.values.size());
  }
  return sparse;
}

const std::vector<ModelShape> small_shapes{
    {.rounds = 40},
    {.rounds = 3, .leaves = 1},
    {.rounds = 0},
    {.categories = 3, .outputs = 3, .rounds = 20},
    {.numeric_columns = 1, .categories = 127, .rounds = 20},
    {.numeric_columns = 1, .categories = 300, .rounds = 20},
    {.numeric_columns = 2, .distinct_values = 900, .rounds = 12, .leaves = 256},
    {.rounds = 3, .leaves = 256, .deep = true},
};

// The sums are added in one order, so every comparison here is exact.

TEST(Predictor, MatchesAPlainWalkOnAnyNumberOfRows) {
  for (const ModelShape& shape : small_shapes) {
    const Model model = random_model(shape);
    const Predictor predictor(model);
    for (const uint32_t rows : {0, 1, 17, 256, 531}) {
      const RowBlock block = random_rows(shape, rows);
      EXPECT_TRUE(fast_scores(predictor, block) == plain_scores(model, block))
          << rows << " rows of shape " << &shape - small_shapes.data();
    }
  }
}

TEST(Predictor, MatchesAPlainWalkOnLargeTreesAndWideRows) {
  for (const ModelShape& shape : {ModelShape{.rounds = 30, .leaves = 257},
                                  {.categories = 40, .rounds = 2, .leaves = 3000},
                                  {.rounds = 2, .leaves = 2000, .deep = true},
                                  {.numeric_columns = 9000, .rounds = 4, .leaves = 3000}}) {
    const Model model = random_model(shape);
    const RowBlock block = random_rows(shape, 70);
    const Scores expected = plain_scores(model, block);
    EXPECT_TRUE(fast_scores(Predictor(model), block) == expected) << shape.leaves;
    EXPECT_TRUE(fast_scores(Predictor(model), sparse_form(model, block)) == expected);
  }
}

TEST(Predictor, ScoresSharedTreesAsATreeForEachClass) {
  for (const ModelShape& shape : {ModelShape{.categories = 3, .outputs = 11, .shared = true},
                                  {.outputs = 3, .leaves = 300, .shared = true},
                                  {.outputs = 2, .leaves = 1, .shared = true}}) {
    const Model model = random_model(shape);
    for (const uint32_t rows : {1, 300}) {
      const RowBlock block = random_rows(shape, rows);
      EXPECT_TRUE(fast_scores(Predictor(model), block) ==
                  plain_scores(plainly_separated(model), block))
          << rows << " rows, " << shape.leaves << " leaves";
    }
  }
}

TEST(Predictor, ScoresSparseRowsAsTheirDenseForm) {
  for (const Absent absent : {Absent::zero, Absent::missing}) {
    const ModelShape shape{.categories = 5, .outputs = 2, .rounds = 30};
    Model model = random_model(shape);
    model.schema.absent = absent;
    for (const uint32_t rows : {3, 600}) {
      const RowBlock block = random_rows(shape, rows);
      EXPECT_TRUE(fast_scores(Predictor(model), sparse_form(model, block)) ==
                  plain_scores(model, block));
    }
  }
}

TEST(Predictor, UsesOnlyTheFirstRounds) {
  const ModelShape shape{.outputs = 3};
  Model model = random_model(shape);
  const Predictor predictor(model, 2);
  model.trees.resize(6);
  const RowBlock block = random_rows(shape, 40);
  EXPECT_TRUE(fast_scores(predictor, block) == plain_scores(model, block));
}

TEST(Predictor, CanBeSharedByThreadsFromItsFirstUse) {
  const ModelShape shape{.rounds = 60};
  const Model model = random_model(shape);
  const RowBlock block = random_rows(shape, 300);
  const Predictor predictor(model);
  std::vector<Scores> results(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (Scores& own : results) threads.emplace_back([&] { own = fast_scores(predictor, block); });
  }
  for (const Scores& scores : results) EXPECT_TRUE(scores == plain_scores(model, block));
}

std::vector<double> swept_margins(const Model& model, const RowBlock& block) {
  const TileLayout layout(model, model.trees);
  const FlatForest forest(model.trees, layout);
  const Sweep sweep(forest, layout);
  std::vector<double> margins(model.outputs() * block.rows);
  Predictor(model, 0).margins(block, margins);
  SweepColumns columns(sweep.columns());
  for (Tile tile(layout, block, sweep_rows); tile.advance();) {
    sweep.encode(tile, columns);
    for (size_t tree = 0; tree < model.trees.size(); ++tree) {
      const size_t first = (tree % model.outputs() * block.rows) + tile.first_row();
      sweep.add_tree(tree, columns, std::span(margins).subspan(first, tile.rows()));
    }
  }
  return margins;
}

TEST(Sweep, MatchesAPlainWalkOnEveryInstructionSet) {
  for (const ModelShape& shape : small_shapes) {
    const Model model = random_model(shape);
    const RowBlock block = random_rows(shape, 333);
    const std::vector<double> expected = plain_scores(model, block).margins;
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_TRUE(swept_margins(model, block) == expected)
          << hwy::TargetName(target) << " on shape " << &shape - small_shapes.data();
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

}  // namespace
}  // namespace boostbin
