#include "boosting/fingerprint.hpp"

#include <xxhash.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <span>
#include <vector>

#include "folds/folds.hpp"
#include "runtime/pager.hpp"
#include "runtime/parallel.hpp"

namespace boostbin {
namespace {

/// A sum of the cells' hashes, each keyed by its place in the whole table. So it is the same
/// however the rows are sharded.
class Fingerprint {
 public:
  void add_examples(const Examples& examples) {
    const auto& [bins, targets] = examples.data;
    first_row_ = targets.shard.rows_before;
    for (size_t feature = 0; feature < bins.columns.size(); ++feature) {
      const std::span cuts = bins.cuts.cuts(feature);
      key_ = XXH3_64bits_withSeed(cuts.data(), cuts.size_bytes(), key_);
      if (bins.features()[feature].sparse) continue;
      add_column(bins.rows, [&](size_t row) { return bins.columns[feature].at(row); });
    }
    add_column(bins.sparse.row_starts.empty() ? 0 : bins.rows, [&](size_t row) {
      uint64_t entries = 0;
      for (const uint32_t entry : bins.sparse.row(row)) entries += hash(entry, 0);
      return entries;
    });
    const auto add_values = [&](const auto& values) {
      add_column(values.size(), [&](size_t row) { return values[row]; });
    };
    add_values(targets.labels);
    add_values(targets.weights);
    add_values(targets.offsets);
    add_values(targets.groups);
    add_values(targets.events);
    if (has_units(targets)) add_values(targets.units);
    if (has_times(targets)) add_values(targets.times);
    expect_arrays(worker_count() * examples.margins.size() / std::max(bins.rows, 1U));
    add_column(examples.margins.empty() ? 0 : bins.rows, [&](size_t row) {
      uint64_t chain = 0;
      for (size_t at = row; at < examples.margins.size(); at += bins.rows) {
        chain = hash(examples.margins[at], chain);
      }
      return chain;
    });
  }

  [[nodiscard]] uint64_t value(Cluster& cluster) const {
    const std::vector<uint64_t> sums = cluster.allgather_one(sum_.load());
    return std::accumulate(sums.begin(), sums.end(), key_);
  }

 private:
  static uint64_t hash(auto value, uint64_t seed) {
    return XXH3_64bits_withSeed(&value, sizeof value, seed);
  }

  void add_column(size_t rows, const auto& cell) {
    key_ = hash(key_, 0);
    parallel_ranges(rows, 1 << 14, [&](size_t begin, size_t end) {
      uint64_t sum = 0;
      for (size_t row = begin; row < end; ++row) sum += hash(cell(row), key_ + first_row_ + row);
      sum_ += sum;
    });
  }

  uint64_t key_ = 0;
  uint32_t first_row_ = 0;
  std::atomic<uint64_t> sum_ = 0;
};

}  // namespace

uint64_t fingerprint_of(const Problem& problem) {
  Fingerprint fingerprint;
  fingerprint.add_examples(problem.training);
  if (problem.validation) fingerprint.add_examples(problem.validation.value());
  return fingerprint.value(problem.training.data.targets.cluster());
}

}  // namespace boostbin
