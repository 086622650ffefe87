#include "training/fit.hpp"

#include <gmock/gmock.h>

#include <array>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/random.hpp"
#include "config/settings.hpp"
#include "cpu/device.hpp"
#include "features/category_groups.hpp"
#include "folds/stratified.hpp"
#include "support/command.hpp"
#include "training/train.hpp"

namespace boostbin {
namespace {

TEST(StratifiedFolds, EachPartHasItsShareOfARareClass) {
  Targets targets;
  for (int row = 0; row < 400; ++row) targets.labels.push_back(row % 50 == 0 ? 1 : 0);
  const RowVector<uint32_t> fold_of_row = assign_stratified_folds(targets, 4, 0);
  std::array<std::array<int, 2>, 4> counts{};
  for (size_t row = 0; row < fold_of_row.size(); ++row) {
    ++counts.at(fold_of_row[row]).at(static_cast<size_t>(targets.labels[row]));
  }
  EXPECT_THAT(counts, testing::Each(testing::ElementsAre(98, 2)));
  EXPECT_NE(fold_of_row, assign_stratified_folds(targets, 4, 1));
}

TEST(StratifiedFolds, AQueryStaysWhole) {
  Targets targets{.labels = RowVector<double>(120)};
  for (uint32_t row = 0; row < 120; ++row) targets.groups.push_back(row % 12);
  const RowVector<uint32_t> fold_of_row = assign_stratified_folds(targets, 3, 0);
  for (size_t row = 12; row < fold_of_row.size(); ++row)
    EXPECT_EQ(fold_of_row[row], fold_of_row[row - 12]);
  EXPECT_EQ(rows_in_parts(fold_of_row, 1, 1).size(), 40);
}

TEST(FittedSmoothing, IsTheNoiseOverTheVarianceOfTheEffects) {
  constexpr uint32_t group_count = 2000;
  CategoryGroups groups{.keys = std::vector<uint64_t>(group_count)};
  std::vector<Gradient> gradients;
  for (uint32_t row = 0; row < 30 * group_count; ++row) {
    groups.of_row.push_back(row % group_count);
    // Effects of plus or minus 1, under noise of plus or minus 3.
    gradients.push_back(
        {(row % 2 == 0 ? 1.0F : -1.0F) + (RandomKey(1).below(row, 2) == 0 ? 3.F : -3.F), 1});
  }
  EXPECT_NEAR(fitted_smoothing(sum_by_group(groups, gradients), gradients, lone_process()), 9, 2);
}

class Learn : public testing::Test {
 protected:
  Problem load(const std::string& settings) {
    std::string csv = "x,town,y\n";
    for (uint32_t row = 0; row < 300; ++row) {
      const RandomKey key = RandomKey(1).child(row);
      const uint32_t town = key.below(0, 60);
      csv += std::to_string(key.unit(1)) + ",t" + std::to_string(town) + ',' +
             std::to_string(key.unit(1) + key.unit(2) + static_cast<float>(town % 4)) + '\n';
    }
    space.write("d.csv", csv);
    parameters = parse_settings("label = 'y'\ncategories = 'target'\n" + settings);
    parameters.data = Names{space.path("d.csv")};
    return load_and_resolve(parameters, *device);
  }

  Workspace space;
  Parameters parameters;
  std::unique_ptr<Device> device = open_cpu_device();
};

TEST_F(Learn, LookupsHoldShrunkMeansAndCounts) {
  Problem problem = load("rounds = 1");
  const Dataset& data = problem.training.data;
  std::map<uint64_t, std::vector<double>> labels;
  for (size_t row = 0; row < data.bins.rows; ++row) {
    labels[data.bins.at(row, 1) + 1].push_back(data.targets.labels[row]);
  }
  const Model model = learn(parameters, problem, *device, Run::trial).model;
  ASSERT_EQ(model.lookups.size(), 2);
  const LookupFeature& effect = model.lookups[0];
  ASSERT_EQ(effect.keys.size(), labels.size());

  std::vector<double> smoothings;
  for (size_t place = 0; place < effect.keys.size(); ++place) {
    const std::vector<double>& own = labels.at(effect.keys[place]);
    EXPECT_EQ(model.lookups[1].values[place], own.size());
    double excess = 0;
    for (const double label : own) excess += label - model.intercepts[0];
    smoothings.push_back((excess / effect.values[place]) - static_cast<double>(own.size()));
  }
  EXPECT_GT(smoothings[0], 0.99);
  EXPECT_THAT(smoothings, testing::Each(testing::DoubleNear(smoothings[0], 1e-3)));
}

TEST_F(Learn, OtherRowsAreScoredAsValidationRowsAreWhateverTheirLabels) {
  const Problem whole = load("learning_rate = 0.2");
  const RowVector<uint32_t> fold_of_row =
      assign_stratified_folds(whole.training.data.targets, 3, 0);
  const auto part = [&](uint32_t first, uint32_t last) {
    return subset(whole.training, rows_in_parts(fold_of_row, first, last));
  };
  Examples relabelled = part(0, 0);
  for (double& label : relabelled.data.targets.labels) label = -label;
  Scored scored =
      learn_and_score(parameters, {whole.start, part(1, 2)}, std::move(relabelled), *device);

  scored.parameters.boosting.automatic = false;
  Problem watched{whole.start, part(1, 2), part(0, 0)};
  EXPECT_EQ(learn(scored.parameters, watched, *device, Run::trial).margins, scored.margins);
  EXPECT_GT(scored.rounds, 5);
}

}  // namespace
}  // namespace boostbin
