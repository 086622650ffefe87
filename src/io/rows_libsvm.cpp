// LibSVM lines: an optional label, an optional `qid:N`, and then `index:value` entries.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/limits.hpp"
#include "io/plain_decimals.hpp"
#include "io/rows.hpp"

namespace boostbin {
namespace {

std::string entry_column(uint32_t index) { return fmt::format("f{}", index); }

/// Indices nearly always rise, which shows at once that none is repeated.
void refuse_repeats(std::span<const uint32_t> indices, std::string_view first_cell) {
  if (std::ranges::adjacent_find(indices, std::greater_equal()) == indices.end()) return;
  std::vector<uint32_t> sorted(indices.begin(), indices.end());
  std::ranges::sort(sorted);
  if (const auto repeated = std::ranges::adjacent_find(sorted); repeated != sorted.end()) {
    fail_cell(first_cell, entry_column(*repeated), "the row has this index more than once",
              "keep one of the entries");
  }
}

void remove_absent(SparseEntries& entries, Absent absent) {
  const auto is_absent = [&](double value) {
    return absent == Absent::zero ? value == 0 : std::isnan(value);
  };
  if (std::ranges::none_of(entries.values, is_absent)) return;
  entries.remove_if([&](size_t entry) { return is_absent(entries.values[entry]); });
}

}  // namespace

void Rows::find_libsvm_rows(const Layout& layout, const TargetRules& rules) {
  for (size_t index = 0; index < grid_.records(); ++index) {
    Grid::Record rest = grid_.record(index);
    const auto skip_blanks = [&] {
      while (rest.size() != 0 && grid_.is_blank(rest.first)) ++rest.first;
    };
    skip_blanks();
    if (rest.size() == 0) continue;
    const char* const place = grid_.cell(rest.first).data();
    const auto fail_unless_skipping = [&](const std::string& cause) {
      if (rules.bad_rows == BadRows::error) {
        throw TextError(place, cause, "correct the line, or skip such rows with --bad-rows skip");
      }
      ++dropped_.bad;
    };

    const uint32_t label = rest.first;
    const bool has_label = grid_.end_of(label) != ':';
    if (has_label) ++rest.first;
    skip_blanks();
    const uint32_t query = rest.first + 1;
    const bool has_query =
        rest.size() != 0 && grid_.end_of(rest.first) == ':' && grid_.cell(rest.first) == "qid";
    if (has_query) rest.first += 2;

    const bool needs_query = !rules.roles.group.empty();
    if (rules.labelled && !has_label) {
      fail_unless_skipping("the label is missing");
    } else if (needs_query && !has_query) {
      fail_unless_skipping("the row has no qid, which ranking needs");
    } else if (rules.labelled && has_query && !needs_query && !layout.has_queries) {
      fail_unless_skipping("the row has a qid, but the first rows have none");
    } else {
      firsts_.push_back(label);
      if (needs_query) queries_.push_back(query);
      entry_cells_.push_back(rest);
    }
  }
}

void Rows::fail_entry(uint32_t cell) const {
  const char* const begin = grid_.cell(cell).data();
  while (grid_.end_of(cell) == ':') ++cell;
  throw TextError(begin,
                  fmt::format("{} is not an entry such as 3:0.5, with an index from 0 to {}",
                              shown({begin, grid_.cell(cell).end()}), max_libsvm_index),
                  "correct the entry, or set --format csv if the file is not LibSVM");
}

void Rows::list_entries(SparseEntries& entries) {
  index_cells_.clear();
  entries.row_starts.assign(1, 0);
  for (const Grid::Record& record : entry_cells_) {
    for (uint32_t cell = record.first; cell < record.end;) {
      if (grid_.end_of(cell) == ':') {
        if (grid_.end_of(cell + 1) == ':' || grid_.cell(cell + 1).empty()) fail_entry(cell);
        index_cells_.push_back(cell);
        cell += 2;
      } else {
        if (!grid_.cell(cell).empty()) fail_entry(cell);
        ++cell;
      }
    }
    entries.row_starts.push_back(index_cells_.size());
  }
}

void Rows::read_indices(SparseEntries& entries) {
  const Cells cells = grid_.cells(index_cells_);
  std::vector<double>& numbers = entries.values;
  numbers.resize(cells.size());
  entries.indices.resize(cells.size());
  constexpr char no_decimal_mark = '\n';
  parse_plain_decimals(cells, no_decimal_mark, numbers.data());
  for (size_t entry = 0; entry < cells.size(); ++entry) {
    double index = numbers[entry];
    if (std::isnan(index) && cells[entry].find_first_not_of("0123456789") == std::string::npos) {
      index = parse_number(cells[entry]).value_or(gap_value);
    }
    if (!(index >= 0 && index <= max_libsvm_index)) fail_entry(index_cells_[entry]);
    entries.indices[entry] = static_cast<int32_t>(index);
  }
  for (size_t row = 0; row < size(); ++row) {
    const uint32_t start = entries.row_starts[row];
    const auto indices =
        std::span(entries.indices).subspan(start, entries.row_starts[row + 1] - start);
    if (!indices.empty()) refuse_repeats(indices, cells[start]);
  }
}

void Rows::read_entries(const CellReader& reader, Absent absent, SparseEntries& entries) {
  list_entries(entries);
  read_indices(entries);
  const Cells values = grid_.cells(index_cells_).shifted(1);
  const CellReader::Tally tally = reader.read(values, ColumnType::number, entries.values);
  for (size_t entry = 0; tally.strays != 0; ++entry) {
    if (values[entry].data() != tally.first_stray.data()) continue;
    throw reader.stray_error(values[entry], entry_column(entries.indices[entry]),
                             ColumnType::number, {});
  }
  remove_absent(entries, absent);
}

}  // namespace boostbin
