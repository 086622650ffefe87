#include "read/infer/value_sample.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "base/random.hpp"

namespace boostbin {
namespace {

/// 0.1 + 0.2 is meant to be 0.3, but two whole numbers are never meant to be one.
bool are_distinct(double low, double high) {
  if (low == high) return false;
  const bool are_whole = low == std::floor(low) && high == std::floor(high);
  return are_whole || high - low > 1e-14 * std::abs(high);
}

/// Among many precise numbers a few always meet in float32, at no cost, as they share a bin anyway.
bool float32_costs_bins(std::span<const double> sorted, size_t max_bins) {
  const size_t bin_rows = std::max<size_t>(sorted.size() / max_bins, 8);
  size_t floats = 0;
  bool joins_any = false;
  for (size_t first = 0, end = 0; first < sorted.size(); first = end, ++floats) {
    const auto rounded = static_cast<float>(sorted[first]);
    while (end < sorted.size() && static_cast<float>(sorted[end]) == rounded) ++end;
    if (!are_distinct(sorted[first], sorted[end - 1])) continue;
    if (end - first >= bin_rows || !std::isnormal(rounded)) return true;
    joins_any = true;
  }
  return joins_any && floats < max_bins;
}

}  // namespace

ValueSample::ValueSample(size_t columns, uint32_t rows_before)
    : whole_rows_(std::clamp<size_t>((size_t{1} << 16) / std::max<size_t>(columns, 1), 512, 8192)),
      rows_before_(rows_before) {}

std::vector<uint32_t> ValueSample::chosen_rows(uint32_t first_row, uint32_t rows) const {
  constexpr RandomKey key = RandomKey(0).child(Purpose::value_sample);
  std::vector<uint32_t> chosen;
  for (uint32_t row = 0; row < rows; ++row) {
    const uint32_t number = rows_before_ + first_row + row;
    if (key.below(number, number + 1) < whole_rows_) chosen.push_back(row);
  }
  return chosen;
}

void ValueSample::merge(Cluster& cluster) {
  const auto save = [&](ByteWriter& out) {
    for (const auto& [column, values] : values_) {
      out.put(column);
      out.put_array(values);
    }
  };
  const auto merge = [&](ByteReader& saved) {
    while (!saved.at_end()) {
      std::vector<double>& values = values_[saved.get<uint32_t>()];
      append_bytes(values, bytes_of(saved.get_array<double>()));
    }
  };
  cluster.merge({save, merge, [&] { values_.clear(); }});
}

bool ValueSample::has_ties_beyond_float64(uint32_t column) {
  std::set<double> seen;
  return std::ranges::any_of(values_[column], [&](double value) {
    return std::abs(value) >= float64_whole_limit && std::isfinite(value) &&
           !seen.insert(value).second;
  });
}

std::vector<double> ValueSample::take_sorted(uint32_t column) {
  std::vector<double> values = std::exchange(values_[column], {});
  std::erase_if(values, [](double value) { return std::isnan(value); });
  hwy::Sorter()(values.data(), values.size(), hwy::SortAscending());
  return values;
}

std::vector<double> edges_beyond_float32(std::span<const double> sorted, size_t max_bins) {
  std::vector<double> edges;
  if (!float32_costs_bins(sorted, max_bins)) return edges;
  // A sparse row's absent 0 is not in the sample.
  std::vector<double> values(sorted.begin(), sorted.end());
  values.insert(std::ranges::lower_bound(values, 0.0), 0.0);
  for (size_t index = 1; index < values.size(); ++index) {
    const double low = values[index - 1];
    const double high = values[index];
    if (!are_distinct(low, high)) continue;
    const double middle = std::midpoint(low, high);
    edges.push_back((middle < high ? middle : low) + 0.0);
  }
  return edges;
}

}  // namespace boostbin
