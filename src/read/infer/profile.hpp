#pragma once

// What schema inference gathers about a column. Each thread of each rank has its own, and merging
// them gives the same result however the rows were divided.

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "read/cells/cell_reader.hpp"
#include "text/dictionary.hpp"
#include "text/missing_words.hpp"

namespace boostbin {

/// The rows that hold each text. Past the limits on categories it keeps only the texts with certain
/// hashes, which is still enough to tell what kind of column it is.
class TextCounts {
 public:
  void count(const Cells& cells, std::string_view column, const CellReader& reader);
  void add(std::string_view text, uint32_t rows);
  void merge(const TextCounts& other);
  void save(ByteWriter& out) const;
  void merge(ByteReader& saved);

  [[nodiscard]] bool overflowed() const { return thinning_ > 1; }
  /// Without the missing values.
  [[nodiscard]] const Dictionary& texts() const { return texts_; }
  [[nodiscard]] uint32_t rows(uint32_t code) const { return rows_[code]; }
  /// Those of all the texts that are kept.
  [[nodiscard]] uint64_t kept_rows() const;
  [[nodiscard]] uint64_t missing_count() const { return missing_count_; }

  /// Turns each of `missing_codes` that is like the other texts from a missing value into a text.
  void restore_codes();

 private:
  void thin_out(uint64_t thinning);

  Dictionary texts_;
  std::vector<uint32_t> rows_;
  uint64_t missing_count_ = 0;
  /// Those among them that are each of `missing_codes`.
  std::array<uint32_t, missing_codes.size()> code_rows_{};
  /// One text in so many is kept.
  uint64_t thinning_ = 1;
};

/// A column that was read as numbers or dates.
struct NumberCounts {
  uint64_t missing_count = 0;
  uint64_t strays = 0;
  /// Whether a stray is a number in both styles.
  bool has_unclear = false;
  bool has_bounds = false;

  void merge(const NumberCounts& other);
};

/// How one file writes the numbers, other than 0, of a column that has a unit.
struct UnitUse {
  bool has_unit = false;
  bool has_bare = false;

  void see(std::span<const double> values, const CellReader::Tally& tally);
  void merge(const UnitUse& other);
  [[nodiscard]] bool is_mixed() const { return has_unit && has_bare; }
};

}  // namespace boostbin
