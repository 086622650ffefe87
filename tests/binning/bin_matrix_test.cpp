#include "binning/bin_matrix.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "binning/bin_matrix_builder.hpp"
#include "runtime/parallel.hpp"
#include "support/random_data.hpp"

namespace boostbin {
namespace {

TEST(DenseColumn, ReadsBackWhatThreadsWroteInOddPieces) {
  std::mt19937 random(1);
  for (const auto& [bin_count, bits] :
       {std::pair{2U, 4U}, {16, 4}, {17, 8}, {256, 8}, {257, 16}, {65535, 16}}) {
    for (const size_t piece : {1, 2, 7, 1001}) {
      std::vector<Bin> bins(1001);
      for (Bin& bin : bins) bin = random() % bin_count;
      DenseColumn column(bins.size(), bin_count);
      with_threads(3, [&] {
        parallel_ranges(bins.size(), piece, [&](size_t begin, size_t end) {
          column.write(begin, std::span(bins).subspan(begin, end - begin));
        });
      });
      EXPECT_EQ(column.bits(), bits);
      std::vector<Bin> back(bins.size() - 3);
      column.read(3, back);
      EXPECT_EQ(back, std::vector(bins.begin() + 3, bins.end())) << bin_count << ' ' << piece;
      EXPECT_EQ(column.at(0), bins[0]);
    }
  }
}

TEST(BinMatrixBuilder, DenseAndSparseBlocksInAnyOrderGiveTheSameCells) {
  constexpr uint32_t rows = 203;
  constexpr uint32_t features = 9;
  CutMatrix cuts;
  for (uint32_t feature = 0; feature < features; ++feature) {
    cuts.add_numeric(std::vector<float>{-1.5, -0.5, 0.5, 1.5});
    if (feature % 3 != 0) cuts.make_last_sparse(2);
  }
  std::mt19937 random(2);
  std::vector<Bin> cells(rows * features);
  size_t stored = 0;
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    cells[cell] = random() % 3 == 0 ? random() % 6 : 2;
    stored += cells[cell] != 2 && cell % 3 != 0 ? 1 : 0;
  }

  BinMatrixBuilder builder(cuts, rows, 0);
  for (uint32_t end = rows; end > 0; end -= 29) {
    RowBlock block{.first_row = end - 29, .rows = 29};
    std::vector<Bin> bins;
    if (end % 2 == 0) {
      for (uint32_t cell = 0; cell < block.rows * features; ++cell) {
        bins.push_back(cells[((block.first_row + (cell % 29)) * features) + (cell / 29)]);
      }
    } else {
      for (uint32_t cell = block.first_row * features; cell < end * features; ++cell) {
        if (cell % features == 0) block.row_starts.push_back(bins.size());
        // A file may also spell out some of its zeros.
        if (cells[cell] == 2 && cell % 5 != 0) continue;
        bins.push_back(cells[cell]);
        block.columns.push_back(cell % features);
      }
      block.row_starts.push_back(bins.size());
    }
    builder.add(block, bins);
  }
  const BinMatrix matrix = std::move(builder).finish();
  EXPECT_EQ(matrix.sparse.entries.size(), stored);
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    ASSERT_EQ(matrix.at(cell / features, cell % features), cells[cell]) << cell;
  }
}

TEST(BinMatrix, ASubsetHasTheChosenRows) {
  const Dataset all = test::random_dataset(500, test::assorted_features(), 3);
  const std::vector<uint32_t> chosen{499, 0, 17, 17, 250, 3, 101};
  const Dataset some = all.subset(chosen);
  ASSERT_EQ(some.bins.rows, chosen.size());
  for (size_t row = 0; row < chosen.size(); ++row) {
    EXPECT_EQ(some.targets.labels[row], all.targets.labels[chosen[row]]);
    for (size_t feature = 0; feature < all.bins.features().size(); ++feature) {
      ASSERT_EQ(some.bins.at(row, feature), all.bins.at(chosen[row], feature));
    }
  }
}

TEST(BinMatrix, ConstantFeaturesDoNotVaryInAnyStorage) {
  const Dataset data = test::random_dataset(100,
                                            {{.bins = 2},
                                             {},
                                             {.missing = 1},
                                             {.density = 0},
                                             {.density = 0.2},
                                             {.bins = 2, .missing = 0.5}},
                                            4);
  EXPECT_THAT(data.varying_features(), testing::ElementsAre(1, 4, 5));
}

TEST(CutMatrix, PastTheLimitTheRarestCategoriesCountAsMissing) {
  std::vector<uint32_t> rows(65'536, 5);
  rows[7] = rows[60'000] = 1;
  CutMatrix cuts;
  cuts.add_categorical(rows);
  const FeatureBins feature = cuts.features()[0];
  EXPECT_EQ(feature.count, 65'535);
  EXPECT_EQ(cuts.bin(0, 7), feature.missing());
  EXPECT_EQ(cuts.bin(0, 60'000), feature.missing());
  EXPECT_EQ(cuts.bin(0, 8), 7);
  EXPECT_EQ(cuts.bin(0, 65'535), 65'533);
}

}  // namespace
}  // namespace boostbin
