#include "folds/folds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <string_view>
#include <tuple>

#include "base/random.hpp"
#include "boostbin/error.hpp"
#include "text/cells.hpp"
#include "text/names.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

/// For each row, the first row of its query. Empty if there are no queries.
RowVector<uint32_t> first_rows_of_queries(const Targets& targets) {
  std::map<uint32_t, uint32_t> first_of_query;
  RowVector<uint32_t> firsts = targets.groups;
  for (uint32_t row = 0; row < firsts.size(); ++row) {
    firsts[row] = first_of_query.try_emplace(firsts[row], row).first->second;
  }
  return firsts;
}

struct NamedGroup {
  uint32_t rows = 0;
  uint32_t draw = 0;
  uint32_t fold = 0;
};

/// The largest group goes first, and each to the fold that has fewest rows so far.
void place_groups(std::map<std::string_view, NamedGroup>& groups, uint32_t count, int64_t seed) {
  const RandomKey key = RandomKey(seed).child(Purpose::hold_out);
  std::vector<NamedGroup*> order;
  for (auto& [name, group] : groups) {
    group.draw = key.bits(order.size());
    order.push_back(&group);
  }
  std::ranges::sort(order, std::greater(),
                    [](const NamedGroup* group) { return std::tie(group->rows, group->draw); });
  std::vector<uint32_t> sizes(count);
  for (NamedGroup* group : order) {
    const auto smallest = std::ranges::min_element(sizes);
    *smallest += group->rows;
    group->fold = 1 + (smallest - sizes.begin());
  }
}

/// Each row's group. Names that are nearly the same, as `P0` and `p0` are, make one: parting one
/// group would leak its labels, while joining two does no harm.
std::vector<std::string_view> groups_of(std::span<const std::string> names) {
  std::map<std::string_view, std::string_view> group_of_name;
  for (const std::string& name : names)
    group_of_name.emplace(without_blanks(name), without_blanks(name));
  Names distinct;
  for (const auto& [name, group] : group_of_name) distinct.emplace_back(name);
  for (const std::vector<size_t>& twins : twin_groups(distinct)) {
    for (const size_t twin : twins)
      group_of_name.at(distinct[twin]) = group_of_name.at(distinct[twins[0]]);
  }
  std::vector<std::string_view> groups;
  groups.reserve(names.size());
  for (const std::string& name : names) groups.push_back(group_of_name.at(without_blanks(name)));
  return groups;
}

}  // namespace

void check_enough(size_t found, size_t needed, std::string_view things, uint32_t folds) {
  if (found >= needed) return;
  throw DataError(
      fmt::format("{} folds need {} {}, and the data has {}", folds, needed, things, found),
      "lower --folds, or use more data");
}

RowVector<uint32_t> Folds::training_rows(uint32_t fold) const {
  RowVector<uint32_t> rows;
  for (uint32_t row = 0; row < of_row.size(); ++row) {
    if (of_row[row] != fold && of_row[row] <= (ordered ? fold : count)) rows.push_back(row);
  }
  return rows;
}

RowVector<uint32_t> Folds::held_out_rows(uint32_t fold) const {
  RowVector<uint32_t> rows;
  for (uint32_t row = 0; row < of_row.size(); ++row) {
    if (of_row[row] == fold) rows.push_back(row);
  }
  return rows;
}

Folds grouped_folds(const Targets& targets, std::span<const std::string> names, uint32_t count,
                    int64_t seed) {
  std::map<std::string_view, NamedGroup> groups;
  const std::vector<std::string_view> group_of_row = groups_of(names);
  for (const std::string_view name : group_of_row) ++groups[name].rows;
  check_enough(groups.size(), count, "values in the --fold-by column", count);
  const RowVector<uint32_t> firsts = first_rows_of_queries(targets);
  for (size_t row = 0; row < firsts.size(); ++row) {
    if (group_of_row[row] == group_of_row[firsts[row]]) continue;
    throw DataError(fmt::format("one query has both {} and {} in the --fold-by column",
                                shown(names[firsts[row]]), shown(names[row])),
                    "a query must lie in one fold: choose another column, or leave --fold-by out");
  }

  place_groups(groups, count, seed);
  Folds folds{count};
  for (const std::string_view name : group_of_row) folds.of_row.push_back(groups[name].fold);
  return folds;
}

Folds ordered_folds(const Targets& targets, std::vector<double> times, uint32_t count) {
  const RowVector<uint32_t> firsts = first_rows_of_queries(targets);
  for (size_t row = 0; row < firsts.size(); ++row) {
    times[firsts[row]] = std::min(times[firsts[row]], times[row]);
  }
  for (size_t row = 0; row < firsts.size(); ++row) times[row] = times[firsts[row]];

  std::vector<double> sorted = times;
  std::ranges::sort(sorted);
  // Where each distinct time starts among the sorted rows.
  std::vector<size_t> starts;
  for (size_t place = 0; place < sorted.size(); ++place) {
    if (place == 0 || sorted[place] != sorted[place - 1]) starts.push_back(place);
  }
  check_enough(starts.size(), size_t{count} + 1, "different times", count);

  std::vector<double> fold_starts;
  auto start = starts.begin();
  for (uint32_t later = count; later > 0; --later) {
    // A stretch takes its share of the rows that are left, but leaves a time for each later one.
    const size_t wanted = *start + ((sorted.size() - *start) / (later + 1));
    start = std::lower_bound(start + 1, starts.end() - later, wanted);
    fold_starts.push_back(sorted[*start]);
  }
  Folds folds{.count = count, .ordered = true};
  for (const double time : times) {
    folds.of_row.push_back(std::ranges::upper_bound(fold_starts, time) - fold_starts.begin());
  }
  return folds;
}

}  // namespace boostbin
