#include "objective/weights.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

namespace boostbin {
namespace {

/// 10,000 rows, which all weigh 2 but the first few.
Targets with_heavy_rows(size_t count, float weight) {
  Targets targets{.labels = RowVector<double>(10'000), .weights = RowVector<float>(10'000, 2)};
  std::fill_n(targets.weights.begin(), count, weight);
  return targets;
}

TEST(Weights, OrdinaryOnesAreLeftAlone) {
  EXPECT_EQ(measure_weights({.labels = {1, 2}}).typical, 1);
  // As for a rare class, whose rows are heavy but many.
  const WeightScale scale = measure_weights(with_heavy_rows(500, 1002));
  EXPECT_FALSE(scale.has_heavy_rows());
  EXPECT_EQ(scale.typical, 52);
}

TEST(Weights, AFewHeavyOnesCountAsFiftyTypicalRowsEach) {
  for (const size_t count : {1, 20}) {
    Targets targets = with_heavy_rows(count, 1e8F);
    targets.weights[0] = 1e20F;
    const WeightScale scale = measure_weights(targets);
    scale.truncate(targets);
    const double mean = std::accumulate(targets.weights.begin(), targets.weights.end(), 0.0) / 1e4;
    EXPECT_NEAR(scale.typical, mean, 1e-6);
    EXPECT_NEAR(targets.weights[0], 50 * mean, 1e-4);
    EXPECT_LT(mean, 2.3);
  }
}

}  // namespace
}  // namespace boostbin
