#pragma once

// Rows put in order of a value, or gathered by a number.

#include <hwy/base.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "base/portable_math.hpp"
#include "runtime/row_vector.hpp"

namespace boostbin {

/// `hi` stands for a value, and `lo` travels with it and breaks ties.
using SortKey = hwy::uint128_t;

/// A key that rises as `value` falls.
inline SortKey falling_key(double value, uint64_t passenger) {
  const auto bits = copy_bits<uint64_t>(value + 0.0);
  return {.lo = passenger, .hi = (bits >> 63) != 0 ? bits : ~bits << 1 >> 1};
}

void sort_keys(std::span<SortKey> keys);

/// Sets `keys` to `key_of` each place in it, rising, on all threads.
void make_sorted_keys(std::span<SortKey> keys, const std::function<SortKey(size_t)>& key_of);

using RowSpan = std::span<const uint32_t>;

/// `rows` by falling `values[row]`, and then by rising row.
RowVector<uint32_t> falling_order(std::span<const double> values, RowSpan rows);
/// The same for every row.
RowVector<uint32_t> falling_order(std::span<const double> values);

/// Calls `visit(rows, place)` for each run of equal values, with the place in `order` of its first.
void for_each_tie(std::span<const double> values, RowSpan order, auto&& visit) {
  for (size_t begin = 0; begin < order.size();) {
    size_t end = begin + 1;
    while (end < order.size() && values[order[end]] == values[order[begin]]) ++end;
    visit(order.subspan(begin, end - begin), begin);
    begin = end;
  }
}

/// The rows of each query or leaf, in rising order. Groups follow their numbers, and none is empty.
class RowGroups {
 public:
  explicit RowGroups(std::span<const uint32_t> group_of_row);

  [[nodiscard]] size_t size() const { return starts_.size() - 1; }
  RowSpan operator[](size_t group) const {
    return RowSpan(rows_).subspan(starts_[group], starts_[group + 1] - starts_[group]);
  }

 private:
  RowVector<uint32_t> rows_;
  RowVector<uint32_t> starts_;
};

}  // namespace boostbin
