#include "training/category_groups.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <ranges>
#include <utility>

#include "model/lookup.hpp"

namespace boostbin {
namespace {

/// A categorical column's rows as ranks in the order of keys: 0 for a gap, and then the bins.
struct RankedColumn {
  std::vector<Bin> ranks;
  /// The cell that the predictor would see, for each rank.
  std::vector<float> cells;
  bool overflows = false;

  RankedColumn(const BinMatrix& bins, uint32_t column)
      : ranks(bins.rows), cells{std::numeric_limits<float>::quiet_NaN()} {
    const Bin missing = bins.features()[column].missing();
    const std::span<const Bin> category_bins = bins.cuts.category_bins(column);
    for (size_t category = 0; category < category_bins.size(); ++category) {
      if (category_bins[category] != missing) cells.push_back(static_cast<float>(category));
    }
    overflows = cells.size() <= category_bins.size();
    bins.columns[column].read(0, ranks);
    for (Bin& rank : ranks) rank = rank == missing ? 0 : rank + 1;
  }

  /// A stable counting sort.
  [[nodiscard]] std::vector<uint32_t> sorted(const std::vector<uint32_t>& rows) const {
    std::vector<uint32_t> starts(cells.size() + 1);
    for (const Bin rank : ranks) ++starts[rank + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<uint32_t> order(rows.size());
    for (const uint32_t row : rows) order[starts[ranks[row]]++] = row;
    return order;
  }
};

}  // namespace

CategoryGroups group_by_categories(const BinMatrix& bins, std::span<const uint32_t> columns) {
  std::vector<RankedColumn> ranked;
  for (const uint32_t column : columns) ranked.emplace_back(bins, column);
  std::vector<uint32_t> order(bins.rows);
  std::iota(order.begin(), order.end(), 0);
  for (size_t place = ranked.size(); place-- > 0;) order = ranked[place].sorted(order);

  CategoryGroups groups{.of_row = std::vector<uint32_t>(bins.rows, bins.rows)};
  for (const uint32_t row : order) {
    uint64_t key = 0;
    bool known = true;
    for (const RankedColumn& column : ranked) {
      key = extend_key(key, column.cells[column.ranks[row]]);
      known = known && (column.ranks[row] != 0 || !column.overflows);
    }
    if (!known) continue;
    if (groups.keys.empty() || groups.keys.back() != key) groups.keys.push_back(key);
    groups.of_row[row] = groups.keys.size() - 1;
  }
  for (uint32_t& group : groups.of_row) group = std::min<uint32_t>(group, groups.keys.size());
  return groups;
}

std::vector<GroupSums> sum_by_group(const CategoryGroups& groups,
                                    std::span<const Gradient> gradients) {
  std::vector<GroupSums> sums(groups.keys.size() + 1);
  for (size_t row = 0; row < gradients.size(); ++row) sums[groups.of_row[row]].add(gradients[row]);
  sums.back() = {};
  return sums;
}

double fitted_smoothing(std::span<const GroupSums> sums, std::span<const Gradient> gradients) {
  double squares = 0;
  double hessian = 0;
  for (const auto [first, second] : gradients) {
    squares += double{first} * first;
    hessian += second;
  }
  if (squares == 0 || hessian == 0) return 1;
  // With effects of variance v, a group's gradient^2 / hessian averages noise + v * hessian, and
  // the best guess at its effect has a smoothing of noise / v.
  const double noise = squares / hessian;
  double excess = 0;
  for (const GroupSums& group : sums) {
    if (group.hessian > 0) excess += (group.gradient * group.gradient / group.hessian) - noise;
  }
  const double row = hessian / static_cast<double>(gradients.size());
  const double most = 1000 * row;
  return excess > 0 ? std::clamp(squares / excess, row, most) : most;
}

}  // namespace boostbin
