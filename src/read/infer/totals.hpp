#pragma once

// A spreadsheet's row of totals, which would be by far the largest row that a model learns from.
// A word such as `Total` only raises the suspicion, since it may be a name. The sums prove it.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "read/infer/profile.hpp"
#include "text/cells.hpp"

namespace boostbin {

/// A word for a total that each of the `files` could hold once.
std::optional<std::string_view> word_for_total(const TextCounts& counts, size_t files);

/// Sets the flag of each row whose cell says `word`.
void mark_rows(const Cells& cells, std::string_view word, std::span<uint8_t> marks);

/// One column of one file.
class ColumnSums {
 public:
  void see(std::span<const double> values, std::span<const uint8_t> marks);
  void merge(const ColumnSums& other);
  /// Whether the marked row is the sum of the others, but for rounding.
  [[nodiscard]] bool add_up() const;

 private:
  double marked_ = 0;
  double others_ = 0;
  uint64_t terms_ = 0;
};

}  // namespace boostbin
