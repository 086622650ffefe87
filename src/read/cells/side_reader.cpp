#include "read/cells/side_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "boostbin/error.hpp"

namespace boostbin {

SideReader::SideReader(std::span<SideColumn> columns, const Source& source, const Schema& schema,
                       uint32_t rows)
    : columns_(columns), cells_(source.cells) {
  for (SideColumn& column : columns) {
    positions_.push_back(find_named_column(source, column.name, column.flag));
    const size_t feature =
        std::ranges::find(source.features, positions_.back()) - source.features.begin();
    notations_.push_back(feature < source.features.size() ? schema.columns[feature].notation
                                                          : CellNotation());
    column.holds_times ? column.times.resize(rows) : column.texts.resize(rows);
  }
}

void SideReader::check(const Rows& rows) const {
  for (size_t index = 0; index < columns_.size(); ++index) {
    if (!columns_[index].holds_times) continue;
    const Cells cells = rows.column(positions_[index]);
    for (size_t row = 0; row < cells.size(); ++row) {
      static_cast<void>(time_of(cells, row, index));
    }
  }
}

void SideReader::copy(const Rows& rows, uint32_t first_row) const {
  std::string scratch;
  for (size_t index = 0; index < columns_.size(); ++index) {
    SideColumn& column = columns_[index];
    const Cells cells = rows.column(positions_[index]);
    for (size_t row = 0; row < cells.size(); ++row) {
      if (column.holds_times) {
        column.times[first_row + row] = time_of(cells, row, index);
      } else {
        column.texts[first_row + row] = unquote(cells[row], scratch);
      }
    }
  }
}

double SideReader::time_of(const Cells& cells, size_t row, size_t index) const {
  const SideColumn& column = columns_[index];
  const std::string_view cell = cells[row];
  const CellReader& reader = cells_.for_column(cells.is_typed);
  std::string scratch;
  const std::string_view text = cell_text(cell, scratch);
  // Dates come first, since a format such as %d%m%Y spells them as numbers.
  std::optional<double> time = reader.value(text, ColumnType::date, notations_[index]);
  if (!time) time = reader.value(text, ColumnType::number, notations_[index]);
  if (time && !std::isnan(*time)) return *time;
  fail_cell(cell, column.name,
            fmt::format("{} needs a number or a date, not {}", column.flag, shown(text)),
            "correct the cell, or say how dates are spelt with --date-format");
}

uint32_t find_named_column(const Source& source, const std::string& name, std::string_view flag) {
  if (source.layout.is_sparse()) {
    throw UsageError(fmt::format("{}: LibSVM has no named columns", source.name()),
                     fmt::format("leave out {}", flag));
  }
  const ColumnFinder finder(source);
  if (const auto column = finder.find(name)) return *column;
  throw UsageError(finder.absence(name, fmt::format("which {} names", flag)), finder.inventory());
}

}  // namespace boostbin
