#include "objective/row_order.hpp"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "runtime/pager.hpp"
#include "runtime/parallel.hpp"

namespace boostbin {
namespace {

bool is_below(const SortKey& key, const SortKey& other) {
  return key.hi != other.hi ? key.hi < other.hi : key.lo < other.lo;
}

}  // namespace

void sort_keys(std::span<SortKey> keys) {
  // Without vectors, Highway aborts on keys of 128 bits.
  static const bool has_vectors = (hwy::SupportedTargets() & ~(HWY_SCALAR | HWY_EMU128)) != 0;
  if (!has_vectors) {
    std::ranges::sort(keys, is_below);
    return;
  }
  thread_local const hwy::Sorter sorter;
  sorter(keys.data(), keys.size(), hwy::SortAscending());
}

// A sample sort. Each key is made twice, to count it and to place it, which spares a second array.
void make_sorted_keys(std::span<SortKey> keys, const std::function<SortKey(size_t)>& key_of) {
  constexpr size_t least_bucket = 1 << 14;
  constexpr size_t oversampling = 64;
  // Out of core, each bucket being written would hold pages of its own.
  const size_t threads = Pager::active() == nullptr ? free_workers() : 1;
  const size_t buckets =
      threads == 1 ? 1 : std::clamp<size_t>(keys.size() / least_bucket, 1, 4 * threads);
  std::vector<SortKey> sample(buckets > 1 ? buckets * oversampling : 0);
  for (size_t place = 0; place < sample.size(); ++place) {
    sample[place] = key_of(place * keys.size() / sample.size());
  }
  sort_keys(sample);
  std::vector<SortKey> firsts;
  for (size_t bucket = 1; bucket < buckets; ++bucket)
    firsts.push_back(sample[bucket * oversampling]);

  // As many parts of the input as buckets each have a place in every bucket.
  std::vector<std::vector<size_t>> places(buckets, std::vector<size_t>(buckets));
  const auto for_each_key = [&](const auto& use) {
    parallel_for(buckets, [&](size_t part) {
      std::vector<size_t> own = places[part];
      const size_t end = (part + 1) * keys.size() / buckets;
      for (size_t index = part * keys.size() / buckets; index < end; ++index) {
        const SortKey key = key_of(index);
        use(key, own[std::ranges::upper_bound(firsts, key, is_below) - firsts.begin()]);
      }
      places[part] = own;
    });
  };
  if (buckets > 1) for_each_key([](SortKey /*key*/, size_t& count) { ++count; });
  std::vector<size_t> starts;
  for (size_t bucket = 0, total = 0; bucket < buckets; ++bucket) {
    starts.push_back(total);
    for (std::vector<size_t>& part : places) total += std::exchange(part[bucket], total);
  }
  starts.push_back(keys.size());
  for_each_key([&](SortKey key, size_t& place) { keys[place++] = key; });
  parallel_for(buckets, [&](size_t bucket) {
    sort_keys(keys.subspan(starts[bucket], starts[bucket + 1] - starts[bucket]));
  });
}

RowVector<uint32_t> falling_order(std::span<const double> values, RowSpan rows) {
  RowVector<SortKey> keys(rows.size());
  for (size_t place = 0; place < rows.size(); ++place)
    keys[place] = falling_key(values[rows[place]], rows[place]);
  sort_keys(keys);
  RowVector<uint32_t> order(rows.size());
  for (size_t place = 0; place < rows.size(); ++place) order[place] = keys[place].lo;
  return order;
}

RowVector<uint32_t> falling_order(std::span<const double> values) {
  RowVector<uint32_t> rows(values.size());
  std::iota(rows.begin(), rows.end(), 0);
  return falling_order(values, rows);
}

RowGroups::RowGroups(std::span<const uint32_t> group_of_row) : rows_(group_of_row.size()) {
  const size_t groups = group_of_row.empty() ? 0 : size_t{std::ranges::max(group_of_row)} + 1;
  starts_.resize(groups + 1);
  for (const uint32_t group : group_of_row) ++starts_[group];
  // Filling backwards moves each group's end down to its start.
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (size_t row = rows_.size(); row-- > 0;) rows_[--starts_[group_of_row[row]]] = row;
  starts_.erase(std::unique(starts_.begin(), starts_.end()), starts_.end());
}

}  // namespace boostbin
