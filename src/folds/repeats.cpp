#include "folds/repeats.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/random.hpp"
#include "objective/row_order.hpp"

namespace boostbin {
namespace {

constexpr RandomKey search_key = RandomKey(0).child(Purpose::probe);

/// Sums over pairs of rows.
struct LabelPairs {
  double count = 0;
  double different = 0;
  /// How many would differ if labels were drawn at random.
  double rarity = 0;
  double squared_rank_gaps = 0;
};

/// How likely each row's bins would be if the columns were independent.
RowVector<double> chances_of_rows(const BinMatrix& bins, Cluster& cluster) {
  const std::span<const FeatureBins> features = bins.features();
  const auto for_dense_cells = [&](const auto& visit) {
    for (size_t feature = 0; feature < features.size(); ++feature) {
      for (uint32_t row = 0; !features[feature].sparse && row < bins.rows; ++row) {
        visit(row, features[feature].first + bins.columns[feature].at(row));
      }
    }
  };
  std::vector<uint32_t> counts(bins.cuts.total_bins());
  for_dense_cells([&](uint32_t /*row*/, uint32_t bin) { ++counts[bin]; });
  for (const uint32_t entry : bins.sparse.entries) ++counts[entry];
  cluster.allreduce_counts(counts);

  const auto rows = static_cast<double>(cluster.allreduce_sum(bins.rows));
  RowVector<double> chances(bins.rows, 1);
  for_dense_cells([&](uint32_t row, uint32_t bin) { chances[row] *= counts[bin] / rows; });
  // The bins that a sparse row leaves out count as certain, which errs towards chance.
  for (uint32_t row = 0; !bins.sparse.row_starts.empty() && row < bins.rows; ++row) {
    std::vector<uint32_t> entries(bins.sparse.row(row).begin(), bins.sparse.row(row).end());
    std::ranges::sort(entries);
    for (const uint32_t entry : entries) chances[row] *= counts[entry] / rows;
  }
  return chances;
}

}  // namespace

std::vector<uint32_t> rows_to_search(uint32_t own_rows, const Shard& shard) {
  constexpr uint32_t wanted = 50'000;
  const uint32_t all_rows = own_rows + shard.other_rows();
  std::vector<uint32_t> rows;
  for (uint32_t row = 0; row < own_rows; ++row) {
    if (search_key.below(shard.rows_before + row, all_rows) < wanted) rows.push_back(row);
  }
  return rows;
}

uint32_t unit_of(double value) {
  return RandomKey(std::isnan(value) ? 1 : std::bit_cast<uint64_t>(value + 0.0)).bits(0);
}

RowVector<uint32_t> units_of_equal_rows(const BinMatrix& bins) {
  RowVector<uint32_t> units(bins.rows);
  for (size_t feature = 0; feature < bins.columns.size(); ++feature) {
    const RandomKey key = search_key.child(feature);
    for (uint32_t row = 0; !bins.features()[feature].sparse && row < bins.rows; ++row) {
      units[row] = key.bits(units[row] + bins.columns[feature].at(row));
    }
  }
  for (uint32_t row = 0; !bins.sparse.row_starts.empty() && row < bins.rows; ++row) {
    for (const uint32_t entry : bins.sparse.row(row)) units[row] += search_key.bits(entry);
  }
  return units;
}

RepeatSearch::RepeatSearch(const Dataset& data, std::span<const uint32_t> rows)
    : data_(data), rows_(rows) {
  RowVector<double> labels;
  for (const uint32_t row : rows) labels.push_back(data.targets.labels[row]);
  labels = data.targets.cluster().allgather(labels);
  RowVector<double> sorted = labels;
  std::ranges::sort(sorted);
  const auto all = static_cast<float>(sorted.size());
  for (const double label : labels) {
    const auto equal = std::ranges::equal_range(sorted, label);
    ranks_.push_back(static_cast<float>(equal.begin() - sorted.begin()) / all);
    rarities_.push_back(1 - (static_cast<float>(equal.size()) / all));
  }
}

std::optional<Repeats> RepeatSearch::in_column(const RowVector<double>& own_values) const {
  const RowVector<double> values = data_.targets.cluster().allgather(own_values);
  RowVector<SortKey> order;
  for (uint32_t row = 0; row < values.size(); ++row) {
    if (std::isnan(values[row])) continue;
    order.push_back(falling_key(-values[row], (uint64_t{search_key.bits(~row)} << 32) | row));
  }
  sort_keys(order);
  const auto row_at = [&](size_t place) { return static_cast<uint32_t>(order[place].lo); };

  // Each row is paired with one before it: of the same value, or else of the nearest, as a control.
  LabelPairs same;
  LabelPairs nearest;
  LabelPairs random;
  const auto add = [&](LabelPairs& pairs, uint32_t row, uint32_t other) {
    const double gap = ranks_[row] - ranks_[other];
    pairs.count += 1;
    pairs.different += gap != 0 ? 1 : 0;
    pairs.rarity += rarities_[row];
    pairs.squared_rank_gaps += gap * gap;
  };
  size_t largest = values.size() - order.size();
  bool are_whole = true;
  for (size_t place = 1, run = 1; place < order.size(); ++place) {
    const uint32_t row = row_at(place);
    const uint32_t previous_row = row_at(place - 1);
    const double value = values[row];
    run = value == values[previous_row] ? run + 1 : 1;
    largest = std::max(largest, run);
    are_whole = are_whole && value == std::floor(value);
    // A very common value, such as 0 for "none", is no unit.
    if (run * run <= values.size()) add(run > 1 ? same : nearest, row, previous_row);
    if (run == 1) add(random, row, search_key.below(row, values.size()));
  }

  const double all_rows = data_.targets.all_rows();
  const double distinct = nearest.count + 1;
  if (distinct < least_units || distinct * distinct < all_rows || 2 * largest > values.size()) {
    return std::nullopt;
  }
  // Rows count by the rarity of their labels, so that copies of a rare class are noticed. A draw
  // of a large table holds both rows of a pair only so often.
  constexpr double least_fraction = 0.08;
  const double drawn = static_cast<double>(values.size()) / all_rows;
  const double rarity = std::accumulate(rarities_.begin(), rarities_.end(), 0.0);
  constexpr double least_evidence = 20;
  const double by_chance = same.rarity * nearest.different / nearest.rarity;
  if (same.rarity < least_fraction * drawn * rarity || !(by_chance >= least_evidence) ||
      nearest.squared_rank_gaps < random.squared_rank_gaps / 4) {
    return std::nullopt;
  }
  const double range = values[row_at(order.size() - 1)] - values[row_at(0)];
  return Repeats{same.count, same.different / by_chance, are_whole && range * drawn < 2 * distinct};
}

std::optional<Repeats> RepeatSearch::in_rows() const {
  const BinMatrix bins = data_.bins.subset(rows_);
  const RowVector<uint32_t> units = units_of_equal_rows(bins);
  RowVector<double> values = chances_of_rows(bins, data_.targets.cluster());
  constexpr double likely = 0.05;
  for (size_t row = 0; row < values.size(); ++row) {
    const bool is_likely = values[row] * data_.targets.all_rows() > likely;
    values[row] = is_likely ? std::numeric_limits<double>::quiet_NaN() : units[row];
  }
  return in_column(values);
}

}  // namespace boostbin
