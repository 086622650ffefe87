#include "read/delimited/sample.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "read/delimited/grid.hpp"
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
  std::string padded(text.size() + (2 * text_margin), '\n');
  char* const start = padded.data() + text_margin;
  text.copy(start, text.size());
  Grid grid;
  grid.split({start, text.size() + 1}, syntax);

  Sample sample;
  std::string scratch;
  size_t counted = 0;
  for (size_t index = 0; index < grid.records() && sample.size() < most; ++index) {
    const Grid::Record cells = grid.record(index);
    SampleRecord record;
    for (uint32_t cell = 0; cell < std::min<size_t>(cells.size(), max_csv_columns + 1); ++cell) {
      record.cells.emplace_back(cell_text(grid.cell(cells.first + cell), scratch));
    }
    if (record.filled() == 0) continue;
    const size_t begin = grid.cell(cells.first).data() - start;
    const size_t last = grid.cell(cells.end - 1).end() - start;
    line += count_lines(text.substr(counted, begin - counted));
    counted = begin;
    record.line = line;
    record.end = last + first_line(text.substr(last));
    sample.push_back(std::move(record));
  }
  return sample;
}

bool is_figure(std::string_view text) {
  return number_clue(text) != NumberClue::not_a_number || parse_date(text, {});
}

}  // namespace boostbin
