#include "io/number_style.hpp"

#include <fmt/core.h>

#include <map>
#include <optional>

#include "boostbin/error.hpp"
#include "io/cell_reader.hpp"

namespace boostbin {
namespace {

char other_mark(char mark) { return mark == ',' ? '.' : ','; }

NumberStyle given_style(const DialectParameters& dialect) {
  const std::string& thousands = *dialect.thousands;
  NumberStyle style{.decimal = thousands == "." ? ',' : '.', .settled = true};
  if (dialect.decimal.given()) {
    if (*dialect.decimal != "." && *dialect.decimal != ",") {
      throw UsageError(fmt::format("decimal: {} is not a decimal mark", shown(*dialect.decimal)),
                       "give '.' or ','");
    }
    style.decimal = dialect.decimal->front();
  }
  if (thousands.size() == 1) style.thousands = thousands.front();
  if (!dialect.thousands.given()) style.thousands = other_mark(style.decimal);
  if (style.thousands == style.decimal) {
    throw UsageError("decimal and thousands are the same mark", "give each its own");
  }
  return style;
}

struct Witness {
  const SampleRecord* row = nullptr;
  uint32_t column = 0;

  [[nodiscard]] const std::string& text() const { return row->cells[column]; }
};

/// The first cell to give each clue, from the columns that are nearly all numbers.
std::map<NumberClue, Witness> gather_clues(const Layout& layout, std::span<const uint32_t> columns,
                                           const Schema& schema) {
  const CellReader reader(schema, {});
  std::map<NumberClue, Witness> clues;
  for (const uint32_t column : columns) {
    std::map<NumberClue, Witness> own;
    size_t present = 0;
    size_t numbers = 0;
    for (const SampleRecord& row : layout.sample) {
      const std::string& text = row.cells[column];
      if (text.empty() || reader.is_missing(text)) continue;
      const NumberClue clue = number_clue(text);
      ++present;
      numbers += clue != NumberClue::not_a_number ? 1 : 0;
      own.try_emplace(clue, Witness{&row, column});
    }
    if (is_nearly_all(numbers, present)) clues.merge(own);
  }
  return clues;
}

}  // namespace

NumberStyle settle_number_style(const std::string& file, const Layout& layout,
                                std::span<const uint32_t> columns, const DialectParameters& dialect,
                                const Schema& schema) {
  if (dialect.decimal.given() || dialect.thousands.given()) return given_style(dialect);
  if (layout.is_sparse()) return {.settled = true};
  const std::map<NumberClue, Witness> clues = gather_clues(layout, columns, schema);
  const auto fail = [&](NumberClue clue, const std::string& cause, const std::string& remedy) {
    const Witness& witness = clues.at(clue);
    throw DataError(fmt::format("{}:{}: column {}: {} {}", file, witness.row->line,
                                shown(layout.names[witness.column]), shown(witness.text()), cause),
                    remedy);
  };
  const bool point = clues.contains(NumberClue::decimal_point);
  const bool comma = clues.contains(NumberClue::decimal_comma);
  if (point && comma) {
    const Witness& other = clues.at(NumberClue::decimal_point);
    fail(NumberClue::decimal_comma,
         fmt::format("has a decimal comma, but {} in column {} has a decimal point",
                     shown(other.text()), shown(layout.names[other.column])),
         "correct the cell, or set --decimal to '.' or ','");
  }
  if (point) return {.decimal = '.', .thousands = ',', .settled = true};
  if (comma) {
    // Where commas separate fields, a bare 1.234 is too likely to be what it seems.
    const bool may_group = layout.chunking.syntax.delimiter != ',';
    return {.decimal = ',', .thousands = may_group ? '.' : '\0', .settled = true};
  }
  if (clues.contains(NumberClue::unclear_comma)) {
    fail(NumberClue::unclear_comma, "may have a decimal comma or a thousands separator",
         "set --decimal ',' or --thousands ','");
  }
  return {};
}

}  // namespace boostbin
