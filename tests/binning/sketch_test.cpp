#include "binning/sketch.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <random>

#include "cpu/binner.hpp"
#include "runtime/parallel.hpp"

namespace boostbin {
namespace {

using testing::ElementsAre;
using Floats = std::vector<float>;

constexpr float missing = std::numeric_limits<float>::quiet_NaN();
constexpr float endless = std::numeric_limits<float>::infinity();

struct Feed {
  uint32_t max_bins = 256;
  uint32_t block_rows = 5000;
  bool backwards = false;
  bool sparse = false;
};

RowBlock block_of(const Floats& values, const Floats& weights, uint32_t first, const Feed& feed) {
  RowBlock block{.first_row = first,
                 .rows = std::min<uint32_t>(feed.block_rows, values.size() - first)};
  if (feed.sparse) block.row_starts = {0};
  for (uint32_t row = first; row < first + block.rows; ++row) {
    if (!feed.sparse || values[row] != 0) block.values.push_back(values[row]);
    if (feed.sparse) block.row_starts.push_back(block.values.size());
    if (!weights.empty()) block.targets.weights.push_back(weights[row]);
  }
  if (feed.sparse) block.columns.resize(block.values.size());
  return block;
}

Floats cuts_of(const Floats& values, const Floats& weights = {}, const Feed& feed = {}) {
  const Survey survey{.schema = {.columns = {Column()}},
                      .rows = static_cast<uint32_t>(values.size()),
                      .columns = {Survey::ColumnFacts()}};
  const size_t blocks = (values.size() + feed.block_rows - 1) / feed.block_rows;
  const auto pass = [&](const auto& consume) {
    parallel_for(blocks, [&](size_t index) {
      const size_t block = feed.backwards ? blocks - 1 - index : index;
      consume(block_of(values, weights, block * feed.block_rows, feed));
    });
  };
  Sketch sketch(feed.max_bins, Absent::zero);
  pass([&](const RowBlock& block) { sketch.observe(block); });
  if (sketch.must_see_again())
    pass([&](const RowBlock& block) { sketch.observe_again(block, survey); });
  cpu::CpuBinner binner;
  const CutMatrix cuts = sketch.make_cuts(survey, binner);
  return {cuts.cuts(0).begin(), cuts.cuts(0).end()};
}

Floats draw(size_t count, unsigned seed, const std::function<float(float, size_t)>& shape) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> uniform(1e-4F, 1);
  Floats values(count);
  for (size_t row = 0; row < count; ++row) values[row] = shape(uniform(random), row);
  return values;
}

/// The heaviest bin, as a multiple of the mean.
double heaviest_bin(const Floats& values, const Floats& weights, const Floats& cuts) {
  std::vector<double> in_bin(cuts.size() + 1);
  double total = 0;
  for (size_t row = 0; row < values.size(); ++row) {
    const double weight = weights.empty() ? 1 : weights[row];
    in_bin[find_bin(values[row], cuts.data(), cuts.size())] += weight;
    total += weight;
  }
  return std::ranges::max(in_bin) / total * static_cast<double>(in_bin.size());
}

/// The furthest that a rule about the last 10 rows or more, at either end, is from a cut, as a
/// ratio of rows.
double tail_error(Floats values, const Floats& cuts) {
  std::ranges::sort(values);
  const auto rows = static_cast<double>(values.size());
  double worst = 1;
  for (uint32_t rule = 10; rule < values.size() / 50; rule += rule / 10) {
    for (const bool is_high : {false, true}) {
      double nearest = rows;
      for (const float cut : cuts) {
        const auto below =
            static_cast<double>(std::ranges::upper_bound(values, cut) - values.begin());
        const double beyond = is_high ? rows - below : below;
        nearest = std::min(nearest, std::max(beyond / rule, rule / beyond));
      }
      worst = std::max(worst, nearest);
    }
  }
  return worst;
}

TEST(Sketch, NoBinIsMuchHeavierThanTheRest) {
  const std::vector<std::function<float(float, size_t)>> shapes{
      [](float unit, size_t) { return std::log(unit); },
      [](float unit, size_t) { return 1 / (unit * unit); },
      [](float, size_t row) { return static_cast<float>(row + 1); },
      [](float unit, size_t row) { return unit + static_cast<float>(row % 2); }};
  for (unsigned seed = 0; seed < shapes.size(); ++seed) {
    const Floats values = draw(600'000, seed, shapes[seed]);
    Floats weights;
    if (seed % 2 == 1) {
      weights = draw(values.size(), 9, [&](float unit, size_t row) {
        return (values[row] > 1.5F ? 1e3F : 1e-2F) / std::sqrt(unit);
      });
    }
    const Floats cuts = cuts_of(values, weights);
    EXPECT_EQ(cuts.size(), 254) << seed;
    EXPECT_LT(heaviest_bin(values, weights, cuts), 1.4) << seed;
  }
}

TEST(Sketch, BothTailsAreCutFinelyAtAnySize) {
  for (const size_t rows : {2000, 50'000, 2'000'000}) {
    const Floats values = draw(rows, 6, [](float unit, size_t row) {
      return unit - 0.5F + (1e-9F * static_cast<float>(row % 7));
    });
    EXPECT_LT(tail_error(values, cuts_of(values)), 1.3) << rows;
  }
}

TEST(Sketch, SparseColumnsAndFewBinsHaveTailsToo) {
  const Floats sparse =
      draw(50'000, 7, [](float unit, size_t row) { return row % 10 == 0 ? unit - 0.5F : 0; });
  EXPECT_LT(tail_error(sparse, cuts_of(sparse, {}, {.sparse = true})), 1.3);
  const Floats dense = draw(20'000, 8, [](float unit, size_t) { return unit; });
  EXPECT_LT(tail_error(dense, cuts_of(dense, {}, {.max_bins = 64})), 1.8);
}

TEST(Sketch, AFewHeavyRowsLeaveTheBinsToTheRest) {
  const Floats values =
      draw(20'000, 9, [](float unit, size_t row) { return row < 40 ? unit / 100 : unit; });
  const Floats weights = draw(20'000, 9, [](float, size_t row) { return row < 40 ? 1e9F : 1; });
  EXPECT_LT(heaviest_bin(values, {}, cuts_of(values, weights)), 2);
}

TEST(Sketch, CutsDoNotDependOnBlocksThreadsOrSparseness) {
  // The first rows repeat few values, so one order of blocks needs the second pass and one does
  // not.
  const Floats values = draw(500'000, 1, [](float unit, size_t row) {
    if (row < 30'000) return std::floor(3 * unit);
    return unit < 0.2F ? 0 : unit < 0.25F ? missing : unit - 0.6F;
  });
  for (const Floats& weights :
       {Floats(), draw(values.size(), 2, [](float unit, size_t) { return unit; })}) {
    const Floats expected = cuts_of(values, weights);
    EXPECT_GT(expected.size(), 240);
    EXPECT_EQ(cuts_of(values, weights, {.block_rows = 777, .backwards = true}), expected);
    with_threads(3, [&] { EXPECT_EQ(cuts_of(values, weights, {.sparse = true}), expected); });
  }
}

TEST(Sketch, FewValuesGetABinEachHoweverRare) {
  Floats values = draw(400'000, 3, [](float unit, size_t) { return std::floor(2 * unit); });
  values[123] = missing;
  values[234'567] = 7;
  values[399'999] = -3;
  EXPECT_THAT(cuts_of(values), ElementsAre(-1.5, 0.5, 4));
}

TEST(Sketch, NeverExceedsTheBinsAllowed) {
  for (const uint32_t max_bins : {4, 5, 16, 300}) {
    for (const uint32_t distinct : {max_bins - 2, max_bins - 1, max_bins, 5 * max_bins}) {
      const Floats values = draw(6000, 4, [&](float, size_t row) { return row % distinct; });
      const size_t bins = cuts_of(values, {}, {.max_bins = max_bins}).size() + 2;
      EXPECT_LE(bins, max_bins);
      EXPECT_GE(bins, std::min(distinct + 1, max_bins * 9 / 10)) << max_bins << ' ' << distinct;
    }
  }
}

TEST(Sketch, AHeavyValueIsSetApartAndLeavesTheBinsToTheRest) {
  for (const float heavy : {0.0F, 0.25F}) {
    const Floats values =
        draw(50'000, 5, [&](float unit, size_t row) { return row % 10 ? heavy : unit - 0.5F; });
    const Floats cuts = cuts_of(values);
    EXPECT_GT(cuts.size(), 240);
    const auto bin = [&](float value) { return find_bin(value, cuts.data(), cuts.size()); };
    const auto strays = std::ranges::count_if(
        values, [&](float value) { return value != heavy && bin(value) == bin(heavy); });
    EXPECT_EQ(strays, 0);
  }
}

TEST(Sketch, ExtremesAndNeighboursAreKeptApart) {
  const float largest = std::numeric_limits<float>::max();
  const Floats values{-endless, -largest,
                      0,        std::numeric_limits<float>::denorm_min(),
                      1,        std::nextafter(1.0F, 2.0F),
                      largest,  endless};
  const Floats cuts = cuts_of(values);
  for (size_t index = 0; index < values.size(); ++index) {
    EXPECT_EQ(find_bin(values[index], cuts.data(), cuts.size()), index);
  }
  EXPECT_THAT(cuts_of({-endless, endless}), ElementsAre(-endless));
  EXPECT_THAT(cuts_of({missing, missing}), ElementsAre());
}

}  // namespace
}  // namespace boostbin
