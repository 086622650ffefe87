#include <algorithm>
#include <vector>

#include "base/random.hpp"
#include "folds/folds.hpp"
#include "objective/whole_targets.hpp"
#include "runtime/pager.hpp"

namespace boostbin {
namespace {

/// A row or a query. They sort by stratum, and at random within one.
struct Unit {
  uint8_t event = 0;
  double label = 0;
  uint32_t draw = 0;
  uint32_t number = 0;

  auto operator<=>(const Unit&) const = default;
};

RowVector<Unit> units_of(const Targets& targets, RandomKey key) {
  RowVector<Unit> units;
  if (targets.groups.empty()) {
    units.reserve(targets.labels.size());
    for (uint32_t row = 0; row < targets.labels.size(); ++row) {
      const uint8_t event = targets.events.empty() ? 0 : targets.events[row];
      units.push_back({event, targets.labels[row], key.bits(row), row});
    }
    return units;
  }
  std::vector<bool> seen(size_t{std::ranges::max(targets.groups)} + 1);
  for (const uint32_t query : targets.groups) {
    if (!seen[query]) units.push_back({.draw = key.bits(query), .number = query});
    seen[query] = true;
  }
  return units;
}

RowVector<uint32_t> assign_folds(const Targets& targets, uint32_t count, int64_t seed) {
  RowVector<Unit> units = units_of(targets, RandomKey(seed).child(Purpose::hold_out));
  check_enough(units.size(), count, targets.groups.empty() ? "rows" : "queries", count);
  RowVector<uint32_t> fold_of_unit(size_t{std::ranges::max(units, {}, &Unit::number).number} + 1);
  std::ranges::sort(units);
  // The units' numbers are now in no order, so out of core it is a few at a time.
  const size_t reach = items_within_reach(sizeof(uint32_t));
  for (size_t first = 0; first < fold_of_unit.size(); first += reach) {
    // From the middle, or the first fold would hold the lowest label of every turn.
    for (uint32_t place = (count + 1) / 2; const Unit& unit : units) {
      if (unit.number - first < reach) fold_of_unit[unit.number] = 1 + (place % count);
      ++place;
    }
  }
  if (targets.groups.empty()) return fold_of_unit;

  RowVector<uint32_t> fold_of_row = targets.groups;
  for (uint32_t& entry : fold_of_row) entry = fold_of_unit[entry];
  return fold_of_row;
}

}  // namespace

uint32_t separable_units(const Targets& targets) {
  if (!targets.cluster().any(!targets.groups.empty())) return targets.all_rows();
  const WholeTargets whole(targets);
  return targets.cluster().ask_root([&] { return units_of(*whole, {}).size(); });
}

Folds stratified_folds(const Targets& targets, uint32_t count, int64_t seed) {
  const WholeTargets whole(targets);
  Cluster& cluster = targets.cluster();
  return {count, cluster.scatter(
                     cluster.is_root() ? assign_folds(*whole, count, seed) : RowVector<uint32_t>(),
                     targets.labels.size())};
}

}  // namespace boostbin
