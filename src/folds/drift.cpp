#include "folds/drift.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <span>

#include "base/random.hpp"
#include "objective/whole_targets.hpp"
#include "runtime/parallel.hpp"

namespace boostbin {
namespace {

/// How a sequence moves, past any missing values.
struct Moves {
  double last = std::nan("");
  uint32_t rises = 0;
  uint32_t falls = 0;

  void step_to(double value) {
    rises += value > last ? 1 : 0;
    falls += value < last ? 1 : 0;
    last = value;
  }
  [[nodiscard]] uint32_t changes() const { return rises + falls; }
  [[nodiscard]] uint32_t reversals() const { return std::min(rises, falls); }
};

/// Compares each label's distance from the next row's with that from a row `reach` or more on.
double serial_dependence(std::span<const double> labels, size_t classes, uint32_t reach) {
  const auto distance = [&](double first, double second) {
    return classes == 0 ? std::abs(first - second) : first != second ? 1 : 0;
  };
  const RandomKey key = RandomKey(0).child(Purpose::probe);
  std::atomic<uint32_t> all_nearer = 0;
  std::atomic<uint32_t> all_farther = 0;
  parallel_ranges(labels.size(), 1 << 16, [&](size_t begin, size_t end) {
    uint32_t nearer = 0;
    uint32_t farther = 0;
    for (uint32_t row = begin; row < end; ++row) {
      // The distant row lies at no fixed lag, which might be the period of a cycle.
      const size_t distant = size_t{row} + reach + key.below(row, std::min(reach, 1000U));
      if (distant >= labels.size()) continue;
      const double lead =
          distance(labels[row], labels[distant]) - distance(labels[row], labels[row + 1]);
      nearer += lead > 0 ? 1 : 0;
      farther += lead < 0 ? 1 : 0;
    }
    all_nearer += nearer;
    all_farther += farther;
  });
  const double nearer = all_nearer;
  const double farther = all_farther;
  constexpr double deviations = 5;
  const bool is_sure = nearer - farther > deviations * std::sqrt(nearer + farther);
  return is_sure ? (nearer - farther) / (nearer + farther) : 0;
}

LabelOrder order_of(std::span<const double> labels, size_t classes) {
  constexpr uint32_t least_rows = 200;
  if (labels.size() < least_rows) return {};
  Moves moves;
  for (const double label : labels) moves.step_to(label);
  return {.drift = serial_dependence(labels, classes, labels.size() / 20),
          .trend = serial_dependence(labels, classes, labels.size() / 3),
          .is_sorted = moves.reversals() <= std::max<size_t>({10, classes, moves.changes() / 20})};
}

}  // namespace

LabelOrder order_of_labels(const Targets& targets, size_t classes) {
  const WholeTargets whole(targets);
  return targets.cluster().ask_root([&] { return order_of(whole->labels, classes); });
}

std::vector<FeatureOrder> order_of_features(const Dataset& data) {
  const std::span<const FeatureBins> features = data.bins.features();
  std::vector<Moves> moves(features.size());
  std::vector<uint32_t> counts(data.bins.cuts.total_bins());
  data.targets.cluster().in_row_order(moves, [&] {
    for (size_t feature = 0; feature < features.size(); ++feature) {
      for (uint32_t row = 0; !features[feature].sparse && row < data.bins.rows; ++row) {
        const Bin bin = data.bins.columns[feature].at(row);
        if (bin == features[feature].missing()) continue;
        moves[feature].step_to(bin);
        ++counts[features[feature].first + bin];
      }
    }
  });
  data.targets.cluster().allreduce_counts(counts);

  std::vector<FeatureOrder> orders(features.size());
  for (size_t feature = 0; feature < features.size(); ++feature) {
    const auto own = std::span(counts).subspan(features[feature].first, features[feature].count);
    const Moves& move = moves[feature];
    if (move.changes() == 0 || std::ranges::max(own) > 0.9 * data.targets.all_rows()) continue;
    const auto values = std::ranges::count_if(own, [](uint32_t rows) { return rows != 0; });
    // A column of rare values changes about once for each, in any order.
    const bool has_runs = move.changes() < data.targets.all_rows() / 2;
    orders[feature] = {.is_monotone = move.reversals() <= move.changes() / 10,
                       .is_stacked = has_runs && move.changes() < 2 * values};
  }
  return orders;
}

}  // namespace boostbin
