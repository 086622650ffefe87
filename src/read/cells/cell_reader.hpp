#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "boostbin/parameters.hpp"
#include "data/schema.hpp"
#include "text/cells.hpp"
#include "text/numbers.hpp"

namespace boostbin {

constexpr double missing_value = std::numeric_limits<double>::quiet_NaN();

/// The fraction of its present cells that makes a column one of numbers, or of dates.
constexpr bool is_nearly_all(uint64_t part, uint64_t whole) { return part * 10 >= whole * 9; }

/// What is wrong with a number such as `1,234`, where `mark` is the comma, and what to do.
std::string unclear_cause(char mark);
std::string unclear_remedy(char mark);

/// What a spreadsheet calls the row that adds up the others.
constexpr auto total_words = std::to_array<std::string_view>(
    {"Total",       "TOTAL",       "total",       "Totals", "TOTALS", "Total:", "TOTAL:",
     "Grand Total", "Grand total", "GRAND TOTAL", "Sum",    "SUM",    "sum",    "All",
     "Summe",       "Gesamt",      "Totale",      "Totaal", "Итого",  "合計",   "合计"});

/// Puts those of `keys` that are given in place of what `schema` has.
void apply_cell_keys(const CellParameters& keys, Schema& schema);

/// What the cells of one file mean, as numbers, dates and missing values.
class CellReader {
 public:
  CellReader() = default;
  CellReader(const Schema& schema, const NumberStyle& style);

  [[nodiscard]] const NumberStyle& style() const { return style_; }
  [[nodiscard]] const std::string& date_format() const { return date_format_; }
  /// The reader for a column that the file gives a type, or else this one.
  [[nodiscard]] const CellReader& for_column(bool is_typed) const {
    return is_typed && typed_ ? *typed_ : *this;
  }
  /// A word for a missing value, if an empty category is not one.
  [[nodiscard]] std::string_view missing_word() const;

  [[nodiscard]] bool is_missing(std::string_view text) const;
  /// The number or date that `text` spells, NaN if it is missing, and nothing for other text.
  [[nodiscard]] std::optional<double> value(std::string_view text, ColumnType type,
                                            const CellNotation& notation = {}) const;

  struct Tally {
    size_t missing_count = 0;
    /// Cells of other text, and the first of them, raw.
    size_t strays = 0;
    std::string_view first_stray;
    /// Numbers other than 0 that have the unit, and bounds.
    size_t with_unit = 0;
    size_t bounds = 0;
    /// Those of the cells that are not plain decimals, while the style is not resolved.
    NumberClues clues;
  };
  /// Sets `values` to those of `cells`, with NaN for both missing values and strays.
  Tally read(const Cells& cells, ColumnType type, std::vector<double>& values,
             const CellNotation& notation = {}) const;

  /// Says why the raw `cell` is not of `type`, and what to do about it.
  [[nodiscard]] TextError stray_error(std::string_view cell, std::string_view column,
                                      ColumnType type, std::string_view other_remedy,
                                      const CellNotation& notation = {}) const;

 private:
  Tally copy_numbers(const Cells& cells, std::vector<double>& values) const;
  [[nodiscard]] bool is_missing_number(double number) const;
  [[nodiscard]] std::optional<double> tallied_value(std::string_view text, ColumnType type,
                                                    const CellNotation& notation,
                                                    Tally& tally) const;
  [[nodiscard]] std::optional<double> amount_value(std::string_view text,
                                                   const CellNotation& notation,
                                                   Tally& tally) const;

  NumberStyle style_;
  Names missing_;
  std::vector<double> missing_numbers_;
  std::string date_format_;
  std::shared_ptr<const CellReader> typed_;
};

}  // namespace boostbin
