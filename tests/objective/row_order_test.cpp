#include "objective/row_order.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.hpp"
#include "objective/centres.hpp"
#include "runtime/parallel.hpp"

namespace boostbin {
namespace {

TEST(RowOrder, MatchesAStableSort) {
  const std::vector<double> kinds = {-HUGE_VAL, -2.5, -1e-310, -0.0, 0.0, 1e-310, 3, HUGE_VAL};
  for (const uint32_t size : {0, 1, 2, 17, 129, 5000}) {
    const RandomKey key(size);
    std::vector<double> values(size);
    for (uint32_t row = 0; row < size; ++row)
      values[row] = row % 2 == 0 ? kinds[key.below(row, 8)] : key.unit(row) - 0.5;
    RowVector<uint32_t> expected(size);
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::stable_sort(expected, std::greater(), [&](uint32_t row) { return values[row]; });
    EXPECT_EQ(falling_order(values), expected) << size;
  }
}

TEST(RowOrder, MakesSortedKeysAlikeOnAnyThreads) {
  for (const size_t size : {0, 5, 100'003}) {
    const auto key_of = [](size_t place) {
      return falling_key(RandomKey(1).below(place, 3), RandomKey(2).below(place, 50'000));
    };
    const auto halves = [](SortKey key) { return std::pair(uint64_t{key.hi}, uint64_t{key.lo}); };
    std::vector<std::pair<uint64_t, uint64_t>> expected(size);
    for (size_t place = 0; place < size; ++place) expected[place] = halves(key_of(place));
    std::ranges::sort(expected);
    for (const int threads : {1, 3}) {
      std::vector<SortKey> keys(size);
      with_threads(threads, [&] { make_sorted_keys(keys, key_of); });
      EXPECT_TRUE(std::ranges::equal(keys, expected, {}, halves)) << size << ' ' << threads;
    }
  }
}

TEST(RowGroups, SkipsNumbersThatNoRowHas) {
  const RowGroups groups(std::vector<uint32_t>{5, 2, 5, 5});
  ASSERT_EQ(groups.size(), 2);
  EXPECT_TRUE(std::ranges::equal(groups[0], std::vector{1U}));
  EXPECT_TRUE(std::ranges::equal(groups[1], std::vector{0U, 2U, 3U}));
}

TEST(WeightedQuantile, IsThatOfTheRowsRepeatedByTheirWeights) {
  for (uint32_t size = 1; size < 60; ++size) {
    const RandomKey key(size);
    std::vector<Residual> residuals;
    std::vector<double> repeated;
    for (uint32_t row = 0; row < size; ++row) {
      const uint32_t weight = 1 + key.below(row, 3);
      residuals.push_back({1.0 * key.below(row + 100, 40), 1.0 * weight});
      repeated.insert(repeated.end(), weight, residuals.back().value);
    }
    std::ranges::sort(repeated);
    for (const size_t eighths : {1, 4, 7}) {
      const size_t place = eighths * repeated.size();
      EXPECT_EQ(weighted_quantile(residuals, eighths / 8.0),
                (repeated[(place - 1) / 8] + repeated[place / 8]) / 2);
    }
  }
}

}  // namespace
}  // namespace boostbin
