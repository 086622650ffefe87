// Tables on which boosting is easily led astray, each with the value that is right.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "base/random.hpp"
#include "support/command.hpp"

namespace boostbin {
namespace {

using RowMaker = std::function<std::string(uint32_t row, RandomKey key)>;

double normal_draw(RandomKey key) {
  double sum = -6;
  for (uint32_t term = 0; term < 12; ++term) sum += key.unit(term);
  return sum;
}

class RightValues : public testing::Test {
 protected:
  /// Writes training rows and new rows, with the label first.
  void write(const std::string& header, uint32_t rows, uint32_t new_rows, const RowMaker& make) {
    for (const auto& [name, count] : {std::pair{"d.csv", rows}, {"new.csv", new_rows}}) {
      std::string csv = header + '\n';
      const RandomKey key = RandomKey(count).child(name[0]);
      for (uint32_t row = 0; row < count; ++row) csv += make(row, key.child(row)) + '\n';
      space_.write(name, csv);
    }
    labels_ = numbers_in(space_.read("new.csv"));
  }

  std::string predict_after(const std::string& flags) const {
    space_.output_of("train --data d.csv --label y --threads 1 " + flags);
    return space_.output_of("predict model.bin new.csv");
  }

  [[nodiscard]] double rmse(const std::string& flags) const {
    const std::vector<double> predictions = numbers_in(predict_after(flags));
    double squares = 0;
    for (size_t row = 0; row < labels_.size(); ++row) {
      squares += std::pow(predictions[row] - labels_[row], 2);
    }
    return std::sqrt(squares / static_cast<double>(labels_.size()));
  }

  [[nodiscard]] double coverage(const std::string& csv, size_t column) const {
    const std::vector<double> predictions = numbers_in(csv, column);
    double covered = 0;
    for (size_t row = 0; row < labels_.size(); ++row) covered += labels_[row] <= predictions[row];
    return covered / static_cast<double>(labels_.size());
  }

 private:
  Workspace space_;
  std::vector<double> labels_;
};

TEST_F(RightValues, EachOfManyCategoriesGetsItsOwnLevel) {
  // The noise is 20, and the levels run to many thousands.
  write("y,shop", 9000, 2000, [](uint32_t, RandomKey key) {
    const uint32_t shop = key.below(0, 600);
    const double level = std::exp(6 + (1.5 * normal_draw(RandomKey(1).child(shop))));
    return fmt::format("{},s{}", level + (20 * normal_draw(key.child(1))), shop);
  });
  for (const std::string objective : {"squared", "absolute"}) {
    EXPECT_LT(
        rmse("--categories target --rounds 40 --learning-rate 0.4 --max-leaves 100 --objective " +
             objective),
        25)
        << objective;
  }
}

TEST_F(RightValues, TiedLabelsAreAllReached) {
  write("y,plan", 1000, 1000, [](uint32_t row, RandomKey) {
    const uint32_t plan = (row >= 150) + (row >= 450) + (row >= 750);
    return fmt::format("{},{}", std::pow(10, plan + 3), plan);
  });
  for (const std::string objective :
       {"absolute", "huber", "quantile --quantiles 0.1", "quantile --quantiles 0.9"}) {
    EXPECT_LT(rmse("--rounds 100 --objective " + objective), 100) << objective;
  }
}

TEST_F(RightValues, RareTiedLabelsAreReachedAndTheUsualOneIsKept) {
  write("y,plan", 1000, 1000, [](uint32_t row, RandomKey) {
    const uint32_t plan = (row >= 960) + (row >= 985);
    return fmt::format("{},{}", plan * plan * 10, plan);
  });
  const std::vector<double> medians = numbers_in(predict_after("--objective absolute"));
  EXPECT_EQ(medians.front(), 0);
  EXPECT_NEAR(medians[970], 10, 0.1);
  EXPECT_NEAR(medians.back(), 40, 0.1);
}

TEST_F(RightValues, QuantilesCoverTheirLevels) {
  write("y,a,b,c", 2000, 10'000, [](uint32_t, RandomKey key) {
    const double noise = (0.5 + key.unit(1)) * normal_draw(key.child(9));
    return fmt::format("{},{},{},{}", (20 * key.unit(0) * key.unit(2)) + noise, key.unit(0),
                       key.unit(1), key.unit(2));
  });
  const std::string job =
      "--objective quantile --quantiles 0.05,0.95 --auto true --rounds 120 --max-leaves 20 ";
  const std::string band = predict_after(job);
  EXPECT_NEAR(coverage(band, 0), 0.05, 0.015);
  EXPECT_NEAR(coverage(band, 1), 0.95, 0.015);
  const std::string plain = predict_after(job + "--calibrate false");
  EXPECT_LT(coverage(plain, 1) - coverage(plain, 0), 0.86);
}

TEST_F(RightValues, ValidationRowsCalibrateTheModelThatTheyStop) {
  write("y,a,b", 500, 4000, [](uint32_t, RandomKey key) {
    return fmt::format("{},{},{}", (9 * key.unit(0)) + normal_draw(key.child(9)), key.unit(0),
                       key.unit(1));
  });
  EXPECT_NEAR(
      coverage(predict_after("--objective quantile --quantiles 0.9 --rounds 50 --calibrate true "
                             "--valid new.csv --early-stopping 10"),
               0),
      0.9, 0.001);
}

TEST_F(RightValues, RulesInBothTailsAreFound) {
  // One row in a thousand at each end has a label of 1, so missing them costs an RMSE of 0.045.
  write("y,amount", 20'000, 20'000, [](uint32_t row, RandomKey) {
    return fmt::format("{},{}", row < 20 || row >= 19'980 ? 1 : 0, std::exp(row / 2000.0));
  });
  EXPECT_LT(rmse("--objective squared --rounds 20 --learning-rate 0.5"), 0.02);
}

TEST_F(RightValues, TheRestIsLearntBesideAFewHeavyRows) {
  // A constant has an RMSE of 1.1. Each heavy row pins its leaves, so more of them cost a little.
  for (const uint32_t heavy : {1, 5}) {
    write("y,x,shop,w", 1000, 1000, [&](uint32_t row, RandomKey key) {
      const uint32_t shop = key.below(1, 40);
      return fmt::format("{},{},s{},{}", std::sin(6 * key.unit(0)) + (shop % 3), key.unit(0), shop,
                         row < heavy ? 1e8 : 1);
    });
    for (const std::string flags : {"--learning-rate 0.15", "--rounds 200 --categories target"}) {
      EXPECT_LT(rmse("--weight w " + flags), heavy == 1 ? 0.06 : 0.15) << heavy << ' ' << flags;
    }
  }
}

TEST_F(RightValues, TheScaleOfTheWeightsMattersOnlyToAGivenPenalty) {
  const auto predictions = [&](double scale, const std::string& flags) {
    write("y,x,w", 400, 50, [&](uint32_t row, RandomKey key) {
      const uint32_t x = key.below(0, 20);
      return fmt::format("{},{},{}", (x % 7) + key.unit(1), x, scale * (1 + (row % 3)));
    });
    return numbers_in(predict_after("--weight w --rounds 10 " + flags));
  };
  const auto near = [](const std::vector<double>& expected) {
    return testing::Pointwise(testing::DoubleNear(1e-3), expected);
  };
  for (const std::string flags : {"", "--objective poisson", "--booster forest"}) {
    const std::vector<double> expected = predictions(1, flags);
    for (const double scale : {1 / 800.0, 1e6})
      EXPECT_THAT(predictions(scale, flags), near(expected)) << flags;
  }
  EXPECT_THAT(predictions(10, "--l2 300"), near(predictions(1, "--l2 30")));
  EXPECT_THAT(predictions(10, "--l2 30"), testing::Not(near(predictions(1, "--l2 30"))));
}

TEST_F(RightValues, TinyLabelsAreLearntUnderALogLink) {
  write("y,x", 400, 50,
        [](uint32_t row, RandomKey) { return fmt::format("{},{}", 1e-9 * (row % 4), row % 4); });
  for (const std::string objective : {"poisson", "tweedie"}) {
    EXPECT_LT(rmse("--rounds 100 --objective " + objective), 2e-11) << objective;
  }
}

}  // namespace
}  // namespace boostbin
