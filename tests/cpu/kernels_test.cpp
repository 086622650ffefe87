// Each fast stage against a loop too plain to be wrong.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <random>

#include "cpu/bin_sweep.hpp"
#include "cpu/binner.hpp"
#include "cpu/bundles.hpp"
#include "cpu/each_target.hpp"
#include "cpu/gradients.hpp"
#include "cpu/histogram_sums.hpp"
#include "cpu/leaf_values.hpp"
#include "cpu/partition.hpp"
#include "cpu/router.hpp"
#include "cpu/sparse_tile.hpp"
#include "support/random_data.hpp"

namespace boostbin::cpu {
namespace {

std::vector<uint32_t> count_to(size_t size) {
  std::vector<uint32_t> numbers(size);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

TEST(Histogram, MatchesAPlainLoop) {
  constexpr uint32_t rows = 13'001;
  const Dataset data = test::random_dataset(rows, test::assorted_features(), 1);
  const BinMatrix& bins = data.bins;
  std::vector<Tile> tiles = make_tiles(data, SparseColumns(bins, lone_process()));
  std::vector<Gradient> gradients(rows);
  for (uint32_t row = 0; row < rows; ++row) {
    gradients[row] = {RandomKey(1).unit(row) - 0.5F, RandomKey(2).unit(row)};
  }
  for (const auto& [wide, packed] : {std::pair{false, true}, {false, false}, {true, false}}) {
    const Quantiser quantiser{.sampler = {.kind = RowSampler::Kind::uniform, .fraction = 0.4F},
                              .gradient_scale = wide ? 0x1p35 : 0x1p14,
                              .hessian_scale = wide ? 0x1p35 : 0x1p14,
                              .wide = wide};
    RowOrder order{make_blocks(rows), Buffer<BlockRow>(rows), Buffer<uint32_t>(rows),
                   Buffer<int64_t>(rows), Buffer<int64_t>(rows)};
    Sums total;
    for (Block& block : order.blocks)
      total = total + quantise_block(quantiser, gradients.data(), block, order).sums;

    size_t features_seen = 0;
    for (Tile& tile : tiles) {
      const std::vector<uint32_t> features = count_to(tile.features.size());
      std::vector<int64_t> sums(3 * size_t{tile.bins}, -1);
      const TileHistogram histogram{sums.data(), tile.bins, {packed, true}};
      HistogramFiller(tile.cells)
          .fill({&tile, count_to(tile.dense.byte_columns), features, &order, order.blocks, 0, wide},
                histogram);
      restore_common_bins(tile, features, total, histogram);
      for (const TileFeature& feature : tile.features) {
        std::vector<Sums> expected(feature.bins.count);
        for (uint32_t row = 0; row < rows; ++row) {
          if (quantiser.sampler.factor(row, {}) == 0) continue;
          Sums& bin = expected[bins.at(row, feature.feature)];
          bin = bin + quantiser.quantise(row, gradients[row]) + Sums{.rows = 1};
        }
        std::partial_sum(expected.begin(), expected.end(), expected.begin());
        const size_t end =
            &feature == &tile.features.back() ? tile.bins : (&feature + 1)->first_bin;
        for (uint32_t bin = feature.first_bin; tile.is_sparse() && bin < end; ++bin) {
          const SparseOrder sparse(tile, histogram, total, bin);
          const uint32_t position = sparse.position_of(bin);
          ASSERT_EQ(sparse.feature(), feature.feature);
          ASSERT_TRUE(sparse.prefix(position) == expected[position]) << bin;
          ASSERT_TRUE(sparse.missing() == total - expected[expected.size() - 2]) << bin;
        }
        for (size_t bin = 0; !tile.is_sparse() && bin < expected.size(); ++bin) {
          ASSERT_TRUE(histogram.at(feature.first_bin + bin) == expected[bin])
              << feature.feature << ' ' << bin;
        }
        ++features_seen;
      }
    }
    EXPECT_EQ(features_seen, bins.features().size());
  }
}

TEST(RootSums, FitOnePlaneOnlyIfEverySubsetDoes) {
  constexpr int64_t most = INT32_MAX;
  EXPECT_TRUE((RootSums{{.gradient = 0, .hessian = most}, 2 * most}.fits_one_plane()));
  EXPECT_FALSE((RootSums{{.gradient = 0, .hessian = most + 1}, 0}.fits_one_plane()));
  EXPECT_FALSE((RootSums{{.gradient = 0, .hessian = 1}, 2 * (most + 1)}.fits_one_plane()));
  EXPECT_FALSE((RootSums{{.gradient = -most, .hessian = 1}, most + 2}.fits_one_plane()));
}

Split random_split(const BinMatrix& bins, uint32_t feature, std::mt19937& random) {
  const uint32_t count = bins.features()[feature].count;
  Split split{{.feature = feature,
               .position = static_cast<uint32_t>(random() % (count - 1)),
               .missing_goes_left = random() % 2 == 0},
              BitField(count)};
  for (uint32_t bin = 0; bin < count; bin += 1 + random() % 3) split.left_bins.set(bin);
  return split;
}

bool row_goes_left(const BinMatrix& bins, uint32_t row, const Split& split) {
  return sends_left(split, bins.features()[split.feature], bins.at(row, split.feature));
}

/// With some so rare that their stored rows are looked up, whichever side they take.
std::vector<test::RandomFeature> with_rare_features() {
  std::vector<test::RandomFeature> features = test::assorted_features();
  for (const Bin common : {0, 2, 4, 5}) {
    features.push_back({.bins = 6, .missing = 0.2, .density = 0.012, .common = common});
  }
  return features;
}

TEST(BinSweep, MatchesAPlainWalk) {
  const BinMatrix bins = test::random_dataset(1700, with_rare_features(), 4).bins;
  const Router router(bins, lone_process());
  std::mt19937 random(5);
  constexpr Range block{33, 1700};
  for (const uint32_t splits : {0, 1, 20, 255, 255, 255}) {
    GrownTree tree((2 * splits) + 1);
    for (uint32_t node = 0; node < splits; ++node) {
      tree[node] = {(2 * node) + 1, random_split(bins, random() % bins.features().size(), random)};
    }
    std::vector<uint32_t> expected(block.size());
    for (uint32_t row = block.begin; uint32_t& node : expected) {
      while (tree[node].left != 0) {
        node = tree[node].left + (row_goes_left(bins, row, tree[node].split) ? 0 : 1);
      }
      ++row;
    }
    const BinSweep sweep(tree, router);
    ASSERT_LT(sweep.cost(), infinity);
    test::on_each_target([&] {
      std::vector<uint8_t> places(block.size() + sweep_rows, 9);
      sweep.run(router, block, places.data());
      std::vector<uint32_t> found(block.size());
      for (size_t row = 0; row < found.size(); ++row) found[row] = sweep.leaves()[places[row]];
      EXPECT_EQ(found, expected) << splits;
    });
  }
}

TEST(LeafValues, AreAddedTreeAfterTree) {
  constexpr size_t rows = 2077;
  std::mt19937_64 random(6);
  std::normal_distribution<double> normal;
  std::vector<std::vector<uint8_t>> places;
  std::vector<std::vector<double>> values;
  std::vector<double> expected(rows, 0.1);
  for (const size_t leaves : {1, 8, 9, 16, 17, 256}) {
    std::ranges::generate(values.emplace_back(leaves), [&] { return normal(random); });
    std::ranges::generate(places.emplace_back(rows), [&] { return random() % leaves; });
    for (size_t row = 0; row < rows; ++row) expected[row] += values.back()[places.back()[row]];
  }
  std::vector<SweptTree> trees(places.size());
  for (size_t tree = 0; tree < trees.size(); ++tree)
    trees[tree] = {places[tree].data(), values[tree]};
  test::on_each_target([&] {
    std::vector<double> scores(rows, 0.1);
    add_swept_values(trees, scores);
    EXPECT_EQ(scores, expected);
  });
}

TEST(Partition, MatchesAStablePartitionAndLeavesItsNeighboursAlone) {
  const BinMatrix bins = test::random_dataset(1500, with_rare_features(), 2).bins;
  const Router router(bins, lone_process());
  constexpr Range block{129, 1500};
  std::mt19937 random(3);
  test::on_each_target([&] {
    for (uint32_t feature = 0; feature < bins.features().size(); ++feature) {
      for (const size_t count : {0, 1, 16, 31, 1000, 1333, 1371}) {
        const Split split = random_split(bins, feature, random);
        std::vector<BlockRow> rows;
        std::ranges::sample(count_to(block.size()), std::back_inserter(rows), count, random);
        rows.resize(count + 16, 7);
        std::vector<BlockRow> expected = rows;
        const auto right = std::ranges::stable_partition(
            std::span(expected).first(count),
            [&](uint32_t row) { return row_goes_left(bins, block.begin + row, split); });
        EXPECT_EQ(router.partition(router.prepare(split), block, std::span(rows).first(count)),
                  count - right.size());
        ASSERT_EQ(rows, expected) << feature;
      }
    }
  });
}

TEST(SparseColumns, FindTheRowsOfARangeHoweverTheyBunch) {
  const Dataset data = test::random_dataset(3000, {{.bins = 4, .density = 0.3}}, 7);
  std::vector<uint32_t> by_bin = count_to(3000);
  std::ranges::stable_sort(by_bin, {},
                           [&](uint32_t row) { return (data.bins.at(row, 0) + 2) % 3; });
  const BinMatrix bins = data.bins.subset(by_bin);
  const SparseColumns sparse(bins, lone_process());
  for (const uint32_t bin : {1, 2, 3}) {
    for (uint32_t begin = 0; begin < 3000; begin += 111) {
      const Range within{begin, std::min(begin + 250, 3000U)};
      std::vector<uint32_t> expected = count_to(within.size());
      std::erase_if(expected, [&](uint32_t row) { return bins.at(begin + row, 0) != bin; });
      std::vector<uint32_t> found;
      sparse.for_each_row(bin, within, [&](uint32_t row) { found.push_back(row); });
      ASSERT_EQ(found, expected) << bin << ' ' << begin;
    }
  }
}

TEST(Binner, MatchesThePlainSearchOnAndBesideEveryCut) {
  for (const size_t cut_count : {0, 1, 2, 15, 16, 254, 255, 256, 4100}) {
    std::vector<float> edges(cut_count);
    std::iota(edges.begin(), edges.end(), -7.0F);
    CutMatrix cuts;
    cuts.add_numeric(edges);
    RowBlock block{.values = {NAN, -INFINITY, INFINITY}};
    for (int halves = -60; halves < 2 * static_cast<int>(cut_count); ++halves)
      block.values.push_back(static_cast<float>(halves) / 2);
    block.rows = block.values.size();
    std::vector<Bin> expected;
    for (const float value : block.values) {
      const size_t below = std::ranges::lower_bound(edges, value) - edges.begin();
      expected.push_back(std::isnan(value) ? cut_count + 1 : below);
    }
    test::on_each_target([&] {
      CpuBinner binner;
      binner.use_cuts(cuts);
      std::vector<Bin> found(block.rows);
      binner.assign_bins(block, found);
      EXPECT_EQ(found, expected) << cut_count;

      RowBlock sparse = block;
      sparse.columns.assign(block.rows, 0);
      for (size_t row = 0; row <= block.rows; ++row) sparse.row_starts.push_back(row);
      std::ranges::fill(found, 9);
      binner.assign_bins(sparse, found);
      EXPECT_EQ(found, expected) << cut_count;
    });
  }
}

TEST(Bundles, OneHotColumnsAndSmallFeaturesShareOneByte) {
  std::vector<test::RandomFeature> features(40, {.bins = 3, .density = 0.025, .exclusive_set = 1});
  features.push_back({.bins = 4});
  features.push_back({.bins = 3});
  const Dataset data = test::random_dataset(20'000, features, 4);
  const Bundling bundling = bundle_features(data, SparseColumns(data.bins, lone_process()));
  EXPECT_THAT(bundling.unbundled, testing::IsEmpty());
  ASSERT_EQ(bundling.bundles.size(), 1);
  EXPECT_EQ(bundling.bundles[0].codes, 41 * 3 * 2);
}

}  // namespace
}  // namespace boostbin::cpu
