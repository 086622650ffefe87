#pragma once

// Columns that only number the rows. In a file that was ever sorted by its label, they give the
// label away, and no new row has a use for them.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string_view>

#include "base/bytes.hpp"

namespace boostbin {

/// In fewer rows, a real feature may look like an identifier.
constexpr uint32_t identifier_rows = 50;

/// How a column moves over consecutive rows.
class Steps {
 public:
  /// Gives up once the values have turned back more than `restarts` times.
  Steps(std::span<const double> values, size_t restarts);
  Steps() = default;

  /// Appends the rows that come next.
  void merge(const Steps& later);

  /// Whether whole numbers run one way in each of `files`, often by one and never by none. A sorted
  /// measurement that dense would have ties.
  [[nodiscard]] bool count_rows(size_t files) const;
  /// Whether they skip most numbers and start far from 0, as a measurement does once it is sorted
  /// and its repeats are dropped.
  [[nodiscard]] bool may_be_measures() const;
  /// Whether both ends could be years, dates written as 20240309, or seconds since 1970.
  [[nodiscard]] bool may_be_times() const;

 private:
  void step_to(double value);

  double first_ = 0;
  double last_ = 0;
  uint32_t rows_ = 0;
  uint32_t rises_ = 0;
  uint32_t falls_ = 0;
  uint32_t ones_ = 0;
  bool is_broken_ = false;
};

/// Whether a column's values are distinct, from those with the least hashes: a bottom-k sketch
/// (Cohen and Kaplan, 2007).
class DistinctSketch {
 public:
  void see(std::span<const double> values);
  void merge(const DistinctSketch& other);
  void save(ByteWriter& out) const;
  void merge(ByteReader& saved);

  /// Whether they could be what is left of row numbers, after rows were filtered and shuffled.
  [[nodiscard]] bool could_number(uint32_t rows) const;

 private:
  void add(uint64_t hash, uint32_t rows);

  std::map<uint64_t, uint32_t> rows_;
  /// Infinite once a value is negative or not whole.
  double most_ = 0;
};

/// Values alone cannot tell shuffled row numbers from ranks, nor a count of rows from one of days.
enum class NameHint : uint8_t { none, identifier, time };
NameHint hint_of_name(std::string_view name);

}  // namespace boostbin
