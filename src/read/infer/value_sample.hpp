#pragma once

// Some rows' numbers in float64, for what the sketch's float32 cannot show.

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/cluster.hpp"

namespace boostbin {

/// From here on, float64 skips whole numbers.
constexpr double float64_whole_limit = 0x1p53;

/// It has the first rows, and of the later ones ever fewer. Whether a row is in it follows from its
/// number alone, so the table's length need not be known, and ranks agree.
class ValueSample {
 public:
  ValueSample(size_t columns, uint32_t rows_before);

  /// Those of a block's rows that belong in the sample, counted from its first.
  [[nodiscard]] std::vector<uint32_t> chosen_rows(uint32_t first_row, uint32_t rows) const;
  std::vector<double>& operator[](uint32_t column) { return values_[column]; }
  /// Collective.
  void merge(Cluster& cluster);
  /// Whether two of a column's values are equal, and so large that they may have been written
  /// apart.
  bool has_ties_beyond_float64(uint32_t column);
  /// Gives up a column's values, rising and without the missing ones.
  std::vector<double> take_sorted(uint32_t column);

 private:
  uint64_t whole_rows_;
  uint32_t rows_before_;
  std::unordered_map<uint32_t, std::vector<double>> values_;
};

/// The edges for `ranked_cell`, if float32 would join numbers that `max_bins` could keep apart.
/// Otherwise none.
std::vector<double> edges_beyond_float32(std::span<const double> sorted, size_t max_bins);

}  // namespace boostbin
