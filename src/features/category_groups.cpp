#include "features/category_groups.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <iterator>
#include <limits>
#include <optional>
#include <utility>

#include "model/lookup.hpp"

namespace boostbin {
namespace {

/// Numbers each combination of some categorical columns' bins, in the order of the keys.
class Combinations {
 public:
  Combinations(const BinMatrix& bins, std::span<const uint32_t> columns) : bins_(bins) {
    for (const uint32_t column : columns) {
      Ranking& ranking =
          rankings_.emplace_back(Ranking{column, {std::numeric_limits<float>::quiet_NaN()}});
      const std::span<const Bin> category_bins = bins.cuts.category_bins(column);
      for (size_t category = 0; category < category_bins.size(); ++category) {
        if (category_bins[category] == bins.features()[column].missing()) continue;
        ranking.cells.push_back(static_cast<float>(category));
      }
      ranking.overflows = ranking.cells.size() <= category_bins.size();
      count_ *= ranking.cells.size();
    }
  }

  [[nodiscard]] size_t count() const { return count_; }

  [[nodiscard]] RowVector<uint32_t> of_rows() const {
    RowVector<uint32_t> numbers(bins_.rows);
    for (const Ranking& ranking : rankings_) {
      const DenseColumn& column = bins_.columns[ranking.column];
      const auto ranks = static_cast<uint32_t>(ranking.cells.size());
      for (size_t row = 0; row < numbers.size(); ++row) {
        const uint32_t rank = column.at(row) + 1;
        numbers[row] = (numbers[row] * ranks) + (rank == ranks ? 0 : rank);
      }
    }
    return numbers;
  }

  /// None where a missing value may be one of the categories that have no bin.
  [[nodiscard]] std::optional<uint64_t> key(size_t number) const {
    uint64_t key = 0;
    for (size_t unit = count_; const Ranking& ranking : rankings_) {
      unit /= ranking.cells.size();
      const size_t rank = number / unit % ranking.cells.size();
      if (rank == 0 && ranking.overflows) return std::nullopt;
      key = extend_key(key, ranking.cells[rank]);
    }
    return key;
  }

 private:
  struct Ranking {
    uint32_t column = 0;
    /// The cell that the predictor would see: for a missing value, and then for each bin.
    std::vector<float> cells;
    bool overflows = false;
  };

  const BinMatrix& bins_;
  std::vector<Ranking> rankings_;
  size_t count_ = 1;
};

/// The numbers that any rank has, rising. They are all below `count`.
std::vector<uint32_t> numbers_in_use(std::span<const uint32_t> numbers, size_t count, bool by_table,
                                     Cluster& cluster) {
  std::vector<uint32_t> used;
  if (by_table) {
    std::vector<uint8_t> seen(count);
    for (const uint32_t number : numbers) seen[number] = 1;
    for (uint32_t number = 0; number < count; ++number) {
      if (seen[number] != 0) used.push_back(number);
    }
  } else {
    RowVector<uint32_t> sorted(numbers.begin(), numbers.end());
    hwy::Sorter()(sorted.data(), sorted.size(), hwy::SortAscending());
    std::ranges::unique_copy(sorted, std::back_inserter(used));
  }
  const auto merge = [&](ByteReader& saved) {
    const std::vector<uint32_t> own = std::exchange(used, {});
    std::ranges::set_union(own, saved.get_array<uint32_t>(), std::back_inserter(used));
  };
  cluster.merge({[&](ByteWriter& out) { out.put_array(used); }, merge, [&] { used.clear(); }});
  return used;
}

}  // namespace

CategoryGroups group_by_categories(const Dataset& data, std::span<const uint32_t> columns) {
  const Combinations combinations(data.bins, columns);
  CategoryGroups groups{.of_row = combinations.of_rows(), .cluster = &data.targets.cluster()};
  const bool by_table = combinations.count() <= 8 * size_t{data.bins.rows};
  std::vector<uint32_t> used =
      numbers_in_use(groups.of_row, combinations.count(), by_table, *groups.cluster);
  std::erase_if(used, [&](uint32_t number) { return !combinations.key(number); });
  for (const uint32_t number : used) groups.keys.push_back(combinations.key(number).value_or(0));

  const auto none = static_cast<uint32_t>(used.size());
  if (by_table) {
    std::vector<uint32_t> group_of(combinations.count(), none);
    for (uint32_t group = 0; group < none; ++group) group_of[used[group]] = group;
    for (uint32_t& entry : groups.of_row) entry = group_of[entry];
    return groups;
  }
  for (uint32_t& entry : groups.of_row) {
    const auto found = std::ranges::lower_bound(used, entry);
    entry = found != used.end() && *found == entry ? found - used.begin() : none;
  }
  return groups;
}

std::vector<GroupSums> sum_by_group(const CategoryGroups& groups,
                                    std::span<const Gradient> gradients) {
  std::vector<GroupSums> sums(groups.keys.size() + 1);
  groups.cluster->in_row_order(sums, [&] {
    for (size_t row = 0; row < gradients.size(); ++row)
      sums[groups.of_row[row]].add(gradients[row]);
  });
  sums.back() = {};
  return sums;
}

double fitted_smoothing(const CategoryGroups& groups, std::span<const GroupSums> sums,
                        std::span<const Gradient> gradients) {
  struct Totals {
    double squares = 0;
    double squares_within = 0;
    double hessian = 0;
    size_t rows = 0;
  };
  std::vector<Totals> totals(1);
  groups.cluster->in_row_order(totals, [&] {
    Totals& total = totals.front();
    for (size_t row = 0; row < gradients.size(); ++row) {
      const auto [first, second] = gradients[row];
      const double rest = first + (second * sums[groups.of_row[row]].encoding(0));
      total.squares_within += rest * rest;
      total.squares += double{first} * first;
      total.hessian += second;
    }
    total.rows += gradients.size();
  });
  const auto [squares, squares_within, hessian, rows] = totals.front();
  if (squares == 0 || hessian == 0) return 1;
  // With effects of variance v, a group's gradient^2 / hessian averages noise + v * hessian, and
  // the best guess at its effect has a smoothing of noise / v.
  const double noise = squares / hessian;
  double excess = 0;
  for (const GroupSums& group : sums) {
    if (group.hessian > 0) excess += (group.gradient * group.gradient / group.hessian) - noise;
  }
  const double row = hessian / static_cast<double>(rows);
  const double most = 1000 * row;
  if (excess <= 0) return most;
  // That noise includes the effects themselves. It errs on the safe side until they are most of it.
  constexpr size_t least_repeats = 30;
  const size_t repeats = rows - groups.keys.size();
  const double unexplained =
      repeats < least_repeats
          ? 1
          : squares_within / squares * static_cast<double>(rows) / static_cast<double>(repeats);
  return std::clamp(squares / excess, row, most) * std::min(2 * unexplained, 1.0);
}

}  // namespace boostbin
