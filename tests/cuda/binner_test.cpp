#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <vector>

#include "base/random.hpp"
#include "cuda/twin.hpp"
#include "runtime/parallel.hpp"

namespace boostbin::test {
namespace {

using GpuBinner = NeedsGpu;

constexpr float endless = std::numeric_limits<float>::infinity();
constexpr float missing = std::numeric_limits<float>::quiet_NaN();

ColumnSample random_sample(uint32_t count, uint32_t distinct, bool has_weights) {
  const RandomKey key(count);
  ColumnSample sample;
  for (uint32_t index = 0; index < count; ++index) {
    sample.values.push_back((static_cast<float>(key.below(index, distinct)) / 8) - 20);
    if (has_weights) sample.weights.push_back(index % 50 == 0 ? ~0U : 1 + key.below(~index, 1000));
  }
  return sample;
}

TEST_F(GpuBinner, ChoosesTheCpusCuts) {
  std::vector<ColumnSample> samples{{}, {{-endless, 1e-44F, endless, -1e-44F, 0, 3e38F}}};
  for (const uint32_t count : {1, 2, 31, 33, 256, 1025, 3000}) {
    samples.push_back(random_sample(count, 10, count % 2 == 0));
    samples.push_back(random_sample(count, 5000, count % 2 == 1));
  }
  samples.back().weights.assign(100, 2);
  samples.back().usual_weight = 9;
  const auto binner = open_twin_device()->make_binner();
  for (const uint32_t bins : {3, 15, 255}) {
    const auto cuts = binner->choose_cuts(samples, bins);
    EXPECT_TRUE(cuts.front().empty());
    EXPECT_EQ(cuts.back().size(), bins - 1);
  }
  EXPECT_TRUE(binner->choose_cuts({}, 255).empty());
}

TEST_F(GpuBinner, AssignsTheCpusBinsFromSeveralThreads) {
  CutMatrix cuts;
  cuts.add_numeric(std::vector{-1.0F, 0.0F, 2.5F});
  cuts.add_categorical(std::vector<uint32_t>{5, 1, 9});
  cuts.add_numeric({});
  const auto binner = open_twin_device()->make_binner();
  binner->use_cuts(cuts);

  const RowBlock dense{.rows = 4,
                       .values = {-endless, 0, 2.6F, missing, 2, missing, 0, 1, 7, missing, 0, -7}};
  const RowBlock sparse{
      .rows = 3, .values = {2.5F, 4, 2}, .row_starts = {0, 2, 2, 3}, .columns = {0, 2, 1}};
  const RowBlock bare{.rows = 1, .row_starts = {0, 0}};
  const std::vector<std::pair<const RowBlock*, std::vector<Bin>>> cases{
      {&dense, {0, 1, 3, 4, 2, 3, 0, 1, 0, 1, 0, 0}}, {&sparse, {2, 0, 2}}, {&bare, {}}};
  with_threads(3, [&] {
    parallel_for(30, [&](size_t index) {
      const auto& [block, expected] = cases[index % cases.size()];
      std::vector<Bin> bins(block->values.size());
      binner->assign_bins(*block, bins);
      EXPECT_EQ(bins, expected);
    });
  });
}

}  // namespace
}  // namespace boostbin::test
