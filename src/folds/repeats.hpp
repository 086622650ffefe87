#pragma once

// Whether rows that share a value also share their label, as the rows of one customer or the copies
// of one row do. Random folds then put the answer to a held-out row among the training rows.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "binning/bin_matrix.hpp"

namespace boostbin {

/// A column of fewer values names kinds of rows, which will be met again.
constexpr uint32_t least_units = 50;

/// This rank's part of a draw of about 50,000 rows, rising. It depends on nothing but their number.
std::vector<uint32_t> rows_to_search(uint32_t own_rows, const Shard& shard);

/// Equal for equal values, and otherwise as good as random.
uint32_t unit_of(double value);

/// The same for each row's bins.
RowVector<uint32_t> units_of_equal_rows(const BinMatrix& bins);

struct Repeats {
  /// The rows with a value that another has had.
  double rows = 0;
  /// How often such a row has another label than that other, as a fraction of what chance gives.
  double disagreement = 0;
  /// Whether the values are whole numbers that fill most of their range.
  bool are_serial = false;
};

/// Every call is collective.
class RepeatSearch {
 public:
  /// `rows` are `rows_to_search`. Both arguments outlive it.
  RepeatSearch(const Dataset& data, std::span<const uint32_t> rows);

  /// Of a column's values in those rows, with NaN where missing. None if the repeats are too few to
  /// matter, if the values are, or if the label follows their order.
  [[nodiscard]] std::optional<Repeats> in_column(const RowVector<double>& own_values) const;
  /// Of whole rows, but for those that independent columns would repeat by chance.
  [[nodiscard]] std::optional<Repeats> in_rows() const;

 private:
  const Dataset& data_;
  std::span<const uint32_t> rows_;
  /// For each row of the draw: the fractions of its rows whose label is lower, and is another.
  RowVector<float> ranks_;
  RowVector<float> rarities_;
};

}  // namespace boostbin
