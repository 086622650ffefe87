#include "read/delimited/sample.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "read/delimited/grid.hpp"
#include "read/delimited/standard_text.hpp"
#include "text/dates.hpp"
#include "text/limits.hpp"
#include "text/numbers.hpp"

namespace boostbin {

size_t SampleRecord::filled() const { return cells.size() - std::ranges::count(cells, ""); }

size_t SampleRecord::used() const {
  size_t count = cells.size();
  while (count > 0 && cells[count - 1].empty()) --count;
  return count;
}

Sample take_sample(std::string_view text, const Syntax& syntax, uint64_t line, size_t most) {
  std::string lines = std::string(text) + '\n';
  if (!is_standard(lines, syntax)) lines = standard_text(lines, syntax);
  const std::string margin(text_margin, '\n');
  std::string padded = margin + lines + margin;
  char* const start = padded.data() + text_margin;
  Grid grid;
  grid.split({start, lines.size()}, syntax);

  Sample sample;
  std::string scratch;
  std::string_view rest = text;
  size_t counted = 0;
  // Moves `rest` and `line` on to the line that holds a place in the standard text.
  const auto advance_to = [&](const char* place) {
    const std::string_view passed =
        std::string_view(lines).substr(counted, place - start - counted);
    counted += passed.size();
    for (size_t left = count_lines(passed); left != 0; --left, ++line) take_line(rest);
  };
  for (size_t index = 0; index < grid.records() && sample.size() < most; ++index) {
    const Grid::Record cells = grid.record(index);
    SampleRecord record;
    for (uint32_t cell = 0; cell < std::min<size_t>(cells.size(), max_csv_columns + 1); ++cell) {
      record.cells.emplace_back(cell_text(grid.cell(cells.first + cell), scratch));
    }
    if (record.filled() == 0) continue;
    record.starts_quoted = grid.cell(cells.first).starts_with('"');
    advance_to(grid.cell(cells.first).begin());
    record.line = line;
    advance_to(grid.cell(cells.end - 1).end());
    std::string_view after = rest;
    take_line(after);
    record.end = text.size() - after.size();
    sample.push_back(std::move(record));
  }
  return sample;
}

bool is_figure(std::string_view text) {
  return number_clue(text) != NumberClue::not_a_number || parse_date(text, {});
}

}  // namespace boostbin
