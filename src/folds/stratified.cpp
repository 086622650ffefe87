#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "folds/folds.hpp"
#include "objective/row_order.hpp"
#include "objective/whole_targets.hpp"
#include "runtime/buffer.hpp"
#include "runtime/pager.hpp"
#include "runtime/parallel.hpp"

namespace boostbin {
namespace {

uint32_t number_of(const SortKey& unit) { return static_cast<uint32_t>(unit.lo); }

constexpr size_t units_at_once = 1 << 16;

std::vector<uint32_t> distinct_queries(const Targets& targets) {
  if (targets.groups.empty()) return {};
  std::vector<bool> seen(size_t{std::ranges::max(targets.groups)} + 1);
  for (const uint32_t query : targets.groups) seen[query] = true;
  std::vector<uint32_t> queries;
  for (uint32_t query = 0; query < seen.size(); ++query) {
    if (seen[query]) queries.push_back(query);
  }
  return queries;
}

/// The queries, or else the rows, in order of their labels, and at random among equals.
Buffer<SortKey> sorted_units(const Targets& targets, std::span<const uint32_t> queries,
                             RandomKey key) {
  Buffer<SortKey> units(queries.empty() ? targets.labels.size() : queries.size());
  // With no `numbers`, each place is its own.
  const auto sort_stratum = [&](std::span<SortKey> stratum, std::span<const uint32_t> numbers) {
    make_sorted_keys(stratum, [&](size_t place) {
      const uint32_t number = numbers.empty() ? place : numbers[place];
      const double label = queries.empty() ? targets.labels[number] : 0;
      return falling_key(-label, (uint64_t{key.bits(number)} << 32) | number);
    });
  };
  if (targets.events.empty() || !queries.empty()) {
    sort_stratum(units, queries);
    return units;
  }
  // Censored rows are a stratum of their own, and come first.
  std::array<RowVector<uint32_t>, 2> rows;
  for (uint32_t row = 0; row < units.size(); ++row) rows[targets.events[row] != 0].push_back(row);
  sort_stratum(std::span(units).first(rows[0].size()), rows[0]);
  sort_stratum(std::span(units).last(rows[1].size()), rows[1]);
  return units;
}

RowVector<uint32_t> assign_folds(const Targets& targets, uint32_t count, int64_t seed) {
  const std::vector<uint32_t> queries = distinct_queries(targets);
  const Buffer<SortKey> units =
      sorted_units(targets, queries, RandomKey(seed).child(Purpose::hold_out));
  check_enough(units.size(), count, targets.groups.empty() ? "rows" : "queries", count);
  RowVector<uint32_t> fold_of_unit(queries.empty() ? units.size() : size_t{queries.back()} + 1);
  // The units' numbers are now in no order, so out of core it is a few at a time.
  const size_t reach = items_within_reach(sizeof(uint32_t));
  for (size_t first = 0; first < fold_of_unit.size(); first += reach) {
    parallel_ranges(units.size(), units_at_once, [&](size_t begin, size_t end) {
      for (uint32_t place = begin; place < end; ++place) {
        const uint32_t number = number_of(units[place]);
        // From the middle, or the first fold would hold the lowest label of every turn.
        if (number - first < reach)
          fold_of_unit[number] = 1 + ((place + ((count + 1) / 2)) % count);
      }
    });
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
  return targets.cluster().ask_root([&] { return distinct_queries(*whole).size(); });
}

Folds stratified_folds(const Targets& targets, uint32_t count, int64_t seed) {
  const WholeTargets whole(targets);
  Cluster& cluster = targets.cluster();
  return {count, cluster.scatter(
                     cluster.is_root() ? assign_folds(*whole, count, seed) : RowVector<uint32_t>(),
                     targets.labels.size())};
}

}  // namespace boostbin
