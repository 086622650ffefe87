#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "boostbin/parameters.hpp"
#include "text/cells.hpp"
#include "text/dictionary.hpp"

namespace boostbin {

/// The distinct labels, until there are too many for classes, and the rows of each kind.
class LabelProfile {
 public:
  struct Counts {
    uint64_t all = 0;
    uint64_t text = 0;
    uint64_t zero = 0;
    /// From 1 to 5.
    uint64_t small = 0;
    uint64_t fractional = 0;
  };

  /// `values` are NaN where a cell is text. `file` is its place among those that are stacked.
  void see(const Cells& cells, std::span<const double> values, const std::string& column,
           size_t file);
  void merge(const LabelProfile& other);
  void save(ByteWriter& out) const;
  void merge(ByteReader& saved);

  [[nodiscard]] const Counts& rows() const { return rows_; }
  /// Whether there are too many to be classes, and whether so few that they may well be.
  [[nodiscard]] bool has_many() const;
  [[nodiscard]] bool has_few() const;
  /// Whether a word such as `NA` was let through, and is not a code like the other labels.
  [[nodiscard]] bool may_hold_missing() const;
  /// The shortest name of each class, in the order of classes.
  [[nodiscard]] Names distinct() const;

 private:
  void add(std::string_view spelling, double value, uint64_t files);

  Dictionary spellings_;
  std::vector<double> values_;
  /// For each spelling, a bit for each file that has it. Files beyond 64 share bits.
  std::vector<uint64_t> files_;
  std::vector<uint32_t> codes_;
  Counts rows_;
};

}  // namespace boostbin
