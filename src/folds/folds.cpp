#include "folds/folds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "boostbin/error.hpp"

namespace boostbin {
namespace {

/// The first time of each fold. `sorted` are the times of all rows.
std::vector<double> first_times(const RowVector<double>& sorted, uint32_t count) {
  // Where each distinct time starts among the sorted rows.
  RowVector<uint32_t> starts;
  for (uint32_t place = 0; place < sorted.size(); ++place) {
    if (place == 0 || sorted[place] != sorted[place - 1]) starts.push_back(place);
  }
  std::vector<double> times;
  auto start = starts.begin();
  for (uint32_t later = std::min<size_t>(count, starts.size() - 1); later > 0; --later) {
    // A stretch takes its fraction of the rows that are left, but leaves a time for each later one.
    const size_t wanted = *start + ((sorted.size() - *start) / (later + 1));
    start = std::lower_bound(start + 1, starts.end() - later, wanted);
    times.push_back(sorted[*start]);
  }
  return times;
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
    if (learns_from(fold, of_row[row])) rows.push_back(row);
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

bool has_units(const Targets& targets) { return targets.cluster().any(!targets.units.empty()); }

bool has_times(const Targets& targets) { return targets.cluster().any(!targets.times.empty()); }

Folds make_folds(const Targets& targets, uint32_t parts, int64_t seed) {
  // A fold of a table may have only one time or unit, and is then parted like any other rows.
  if (has_times(targets)) {
    if (Folds folds = ordered_folds(targets, parts - 1); folds.count >= 1) return folds;
  } else if (has_units(targets)) {
    if (Folds folds = grouped_folds(targets, parts, seed); folds.count >= 2) return folds;
  }
  const uint32_t count = std::min(parts, separable_units(targets));
  return count >= 2 ? stratified_folds(targets, count, seed) : Folds();
}

Folds ordered_folds(const Targets& targets, uint32_t count) {
  Cluster& cluster = targets.cluster();
  RowVector<double> sorted = cluster.gather(targets.times);
  std::ranges::sort(sorted);
  std::vector<double> firsts;
  if (cluster.is_root()) firsts = first_times(sorted, count);
  cluster.copy_from(0, firsts);

  Folds folds{.count = static_cast<uint32_t>(firsts.size()), .ordered = true};
  folds.of_row.reserve(targets.times.size());
  for (const double time : targets.times) {
    folds.of_row.push_back(std::ranges::upper_bound(firsts, time) - firsts.begin());
  }
  return folds;
}

}  // namespace boostbin
