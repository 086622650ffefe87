#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/side_column.hpp"
#include "read/rows.hpp"
#include "read/source.hpp"

namespace boostbin {

/// Fills side columns from the chunks of one file. Any number of threads may share one.
class SideReader {
 public:
  /// `rows` are those that this rank has. Throws `UsageError` if the file lacks a column.
  SideReader(std::span<SideColumn> columns, const Source& source, const Schema& schema,
             uint32_t rows);

  [[nodiscard]] std::span<const uint32_t> positions() const { return positions_; }

  /// For the stage of parsing, where a fault still has its line.
  void check(const Rows& rows) const;
  void copy(const Rows& rows, uint32_t first_row) const;

 private:
  void copy_sample(const Rows& rows, uint32_t first_row, size_t index) const;
  [[nodiscard]] std::optional<double> value_of(const Cells& cells, size_t row, size_t index,
                                               ColumnType type) const;
  [[nodiscard]] std::optional<double> value_of(const Cells& cells, size_t row, size_t index) const;
  [[nodiscard]] double time_of(const Cells& cells, size_t row, size_t index) const;
  [[nodiscard]] double identity_of(const Cells& cells, size_t row, size_t index) const;

  std::span<SideColumn> columns_;
  const CellReader& cells_;
  std::vector<uint32_t> positions_;
  /// That of each column which is also a feature.
  std::vector<CellNotation> notations_;
  std::vector<bool> holds_numbers_;
};

/// Where a file holds the column that `flag` names. Throws `UsageError` if it has none.
uint32_t find_named_column(const Source& source, const std::string& name, std::string_view flag);

}  // namespace boostbin
