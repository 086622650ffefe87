#include <algorithm>
#include <functional>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "base/random.hpp"
#include "folds/folds.hpp"
#include "objective/whole_targets.hpp"

namespace boostbin {
namespace {

struct PlacedUnit {
  uint32_t rows = 0;
  double label_sum = 0;
  uint32_t draw = 0;
  uint32_t fold = 0;
};

/// The largest unit goes first, and each to the fold that has fewest rows so far. Those of one size
/// go in the order of their labels, which stratifies them.
void place_units(std::map<uint32_t, PlacedUnit>& units, uint32_t count, RandomKey key) {
  std::vector<PlacedUnit*> order;
  for (auto& [number, unit] : units) {
    unit.draw = key.bits(number);
    order.push_back(&unit);
  }
  std::ranges::sort(order, std::greater(), [](const PlacedUnit* unit) {
    return std::tie(unit->rows, unit->label_sum, unit->draw);
  });
  std::vector<uint32_t> sizes(count);
  for (PlacedUnit* unit : order) {
    const auto smallest = std::ranges::min_element(sizes);
    *smallest += unit->rows;
    unit->fold = 1 + (smallest - sizes.begin());
  }
}

Folds fold_units(const Targets& targets, RowVector<uint32_t> of_row, uint32_t count,
                 RandomKey key) {
  // So many even out by chance, and a table of more would not be paged.
  const size_t most_placed = std::max(50'000U, 32 * count);
  std::map<uint32_t, PlacedUnit> units;
  for (size_t row = 0; row < of_row.size() && units.size() <= most_placed; ++row) {
    PlacedUnit& unit = units[of_row[row]];
    ++unit.rows;
    unit.label_sum += targets.events.empty() ? targets.labels[row] : targets.events[row];
  }
  Folds folds{std::min<uint32_t>(count, units.size()), std::move(of_row)};
  if (units.size() > most_placed) {
    for (uint32_t& entry : folds.of_row) entry = 1 + key.below(entry, count);
    return folds;
  }
  place_units(units, folds.count, key);
  for (uint32_t& entry : folds.of_row) entry = units[entry].fold;
  return folds;
}

}  // namespace

Folds grouped_folds(const Targets& targets, uint32_t count, int64_t seed) {
  Cluster& cluster = targets.cluster();
  const WholeTargets whole(targets);
  RowVector<uint32_t> units = cluster.gather(targets.units);
  Folds folds;
  if (cluster.is_root())
    folds = fold_units(*whole, std::move(units), count, RandomKey(seed).child(Purpose::hold_out));
  return {cluster.ask_root([&] { return folds.count; }),
          cluster.scatter(std::move(folds.of_row), targets.labels.size())};
}

}  // namespace boostbin
