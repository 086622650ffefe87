#include "tree/tree_plan.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "boostbin/error.hpp"
#include "config/settings.hpp"
#include "objective/pointwise.hpp"
#include "tree/histogram_slots.hpp"

namespace boostbin {
namespace {

constexpr uint32_t plan_rows = 400'000;
using GradientOf = std::function<Gradient(uint32_t)>;

GradientSummary summary_for(const Parameters& parameters, const GradientOf& gradient_of) {
  GradientSummary summary;
  for (uint32_t row = 0; row < plan_rows; ++row) {
    const Gradient gradient = gradient_of(row);
    summary.largest = {std::max(summary.largest.first, std::abs(gradient.first)),
                       std::max(summary.largest.second, gradient.second)};
  }
  for (const uint32_t row : probe_rows(plan_rows, parameters.sampling, RandomKey(1))) {
    summary.probe.push_back(gradient_of(row));
  }
  return summary;
}

Quantiser quantiser_for(const char* settings, const GradientOf& gradient_of) {
  const Parameters parameters = parse_settings(settings);
  return choose_quantiser(summary_for(parameters, gradient_of), plan_rows, parameters,
                          RandomKey(1));
}

Gradient skewed(uint32_t row) { return {std::pow(RandomKey(2).unit(row), 3.0F) - 0.05F, 1}; }

TEST(Quantiser, SumsHaveNoBiasAndSamplesHaveTheirShare) {
  for (const auto& [settings, share, tolerance] :
       {std::tuple{"", 1.0, 1e-6},
        {"subsample=0.3", 0.3, 0.02},
        {"subsample=0.1\nsampling='gradient'", 0.1, 0.02}}) {
    const Quantiser quantiser = quantiser_for(settings, skewed);
    EXPECT_FALSE(quantiser.wide) << settings;
    Sums sums;
    double exact = 0;
    for (uint32_t row = 0; row < plan_rows; ++row) {
      exact += skewed(row).first;
      const float factor = quantiser.sampler.factor(row, skewed(row));
      if (factor == 0) continue;
      const Sums integers = quantiser.quantise(row, weighted(skewed(row), factor));
      ASSERT_LE(std::max(std::abs(integers.gradient), integers.hessian), 1 << narrow_bits);
      sums = sums + integers + Sums{.rows = 1};
    }
    const double kept = quantiser.sampler.kind == RowSampler::Kind::uniform ? share : 1;
    EXPECT_NEAR(sums.rows / share / plan_rows, 1, 0.05) << settings;
    EXPECT_NEAR(sums.gradient / quantiser.gradient_scale / kept / exact, 1, tolerance) << settings;
    EXPECT_NEAR(sums.hessian / quantiser.hessian_scale / kept / plan_rows, 1, tolerance)
        << settings;
  }
}

TEST(Quantiser, GoesWideWhenOneRowDwarfsTheRest) {
  const auto with_outlier = [](uint32_t row) { return row == 9 ? Gradient{1e6, 1} : skewed(row); };
  EXPECT_TRUE(quantiser_for("", with_outlier).wide);
  EXPECT_TRUE(quantiser_for("", [](uint32_t row) { return weighted(skewed(row), 1e-35F); }).wide);
}

TEST(Quantiser, RefusesGradientsThatAreNotFinite) {
  EXPECT_THROW(quantiser_for("", [](uint32_t) { return Gradient{INFINITY, 1}; }), DataError);
}

TEST(SplitRules, ChargeACategoryWhatChanceGainsInTheSample) {
  const auto noise = [](uint32_t row) { return Gradient{RandomKey(3).unit(row) - 0.5F, 1}; };
  for (const char* settings : {"", "subsample=0.1", "subsample=0.1\nsampling='gradient'"}) {
    const Parameters parameters = parse_settings(settings);
    const Quantiser quantiser = quantiser_for(settings, noise);
    const SplitRules rules =
        make_split_rules(summary_for(parameters, noise), quantiser, parameters.tree);
    std::vector<Sums> categories(1000);
    for (uint32_t row = 0; row < plan_rows; ++row) {
      const float factor = quantiser.sampler.factor(row, noise(row));
      if (factor == 0) continue;
      Sums& own = categories[row % categories.size()];
      own = own + quantiser.quantise(row, weighted(noise(row), factor)) + Sums{.rows = 1};
    }
    double gain = 0;
    for (const Sums& own : categories) gain += rules.score(own, rules.value(own, {})) / 1000;
    EXPECT_NEAR(rules.charge_per_category / gain, 0.7, 0.15) << settings;
    const Sums all = std::accumulate(categories.begin(), categories.end(), Sums());
    EXPECT_NEAR(static_cast<double>(rules.category_support * all.rows) / all.hessian, 4, 0.5)
        << settings;
  }
}

TEST(HistogramSlots, EvictsTheOldestButNeverOneInUse) {
  HistogramSlots slots(2);
  slots.assign(1, slots.acquire());
  slots.assign(2, slots.acquire());
  EXPECT_EQ(slots.acquire(), 0);
  EXPECT_EQ(slots.take(1), std::nullopt);
  EXPECT_EQ(slots.take(2), 1);
  EXPECT_EQ(slots.acquire(), std::nullopt);
  slots.release(1);
  EXPECT_EQ(slots.acquire(), 1);
}

}  // namespace
}  // namespace boostbin
