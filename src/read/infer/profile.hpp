#pragma once

// What schema inference gathers about a column. Each thread of each rank has its own, and merging
// them gives the same result however the rows were divided.

#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/bytes.hpp"
#include "read/cells/cell_reader.hpp"
#include "text/dictionary.hpp"

namespace boostbin {

/// The rows that hold each text. Past the limits on categories it keeps only the texts with certain
/// hashes, which is still enough to tell what kind of column it is.
class TextCounts {
 public:
  void count(const Cells& cells, std::string_view column, const CellReader& reader);
  void merge(const TextCounts& other);
  void save(ByteWriter& out) const;
  void merge(ByteReader& saved);

  [[nodiscard]] bool overflowed() const { return overflowed_; }
  /// Without the missing values.
  [[nodiscard]] const Dictionary& texts() const { return texts_; }
  [[nodiscard]] uint32_t rows(uint32_t code) const { return rows_[code]; }
  [[nodiscard]] uint64_t missing_count() const { return missing_count_; }

 private:
  void add(std::string_view text, uint32_t rows);
  void thin_out();

  Dictionary texts_;
  std::vector<uint32_t> rows_;
  uint64_t missing_count_ = 0;
  bool overflowed_ = false;
};

/// A column that was read as numbers or dates.
struct NumberCounts {
  uint64_t missing_count = 0;
  uint64_t strays = 0;
  /// Whether a stray is a number in both styles.
  bool has_unclear = false;

  void merge(const NumberCounts& other);
};

/// Whether a column's values are whole and rise by one from row to row.
class CountingCheck {
 public:
  void see(std::span<const double> values, uint32_t first_row);
  void merge(const CountingCheck& other);
  [[nodiscard]] bool counts_up() const { return least_start_ == most_start_; }

 private:
  /// The range of each value less its row number.
  double least_start_ = std::numeric_limits<double>::infinity();
  double most_start_ = -std::numeric_limits<double>::infinity();
};

/// Whole numbers that are too large for float32 to tell from their neighbours.
class LargeNumbers {
 public:
  /// Whether more of the column's values could change the result.
  [[nodiscard]] bool watches(uint32_t column) const;
  void see(uint32_t column, double value);
  void merge(const LargeNumbers& other);
  void save(ByteWriter& out) const;
  void merge(ByteReader& saved);

  struct Collapse {
    uint32_t column = 0;
    double first = 0;
    double second = 0;
  };
  /// For each column where it happens, two numbers that round to the same float32.
  [[nodiscard]] std::vector<Collapse> collapses() const;

 private:
  void record(uint32_t column, double value);

  /// The first number to round to each float32, by column and bits.
  std::unordered_map<uint64_t, double> seen_;
  std::map<uint32_t, Collapse> collapses_;
};

}  // namespace boostbin
