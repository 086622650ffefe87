#include "read/delimited/header.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "read/delimited/sample.hpp"
#include "read/delimited/sidecars.hpp"
#include "text/amounts.hpp"
#include "text/date_formats.hpp"
#include "text/dates.hpp"
#include "text/missing_words.hpp"
#include "text/names.hpp"
#include "text/numbers.hpp"

namespace boostbin {
namespace {

using Records = std::span<const SampleRecord>;

size_t count_figures(const SampleRecord& record) {
  return std::ranges::count_if(record.cells, is_figure);
}

/// Whether `cells` are 0, 1, 2 and so on, as pandas numbers things, or count from 1.
bool count_up(const Names& cells) {
  size_t next = !cells.empty() && cells.front() == "1" ? 1 : 0;
  return cells.size() > 1 && std::ranges::all_of(cells, [&](const std::string& cell) {
           return cell == std::to_string(next++);
         });
}

/// Whether `record` names columns by figures such as years, though a row may hold `name` too.
bool has_figures_for_names(const SampleRecord& record, const std::string& name) {
  Names figures;
  std::ranges::copy_if(record.cells, std::back_inserter(figures), is_figure);
  if (count_up(figures) && (figures.size() > 2 || figures.front() == "0")) {
    return figures.size() > 2 || figures.size() == record.filled();
  }
  // Other tools take a small number for a column's position, in a file without a header.
  const bool may_be_position = name.find_first_not_of("0123456789") == name.npos &&
                               parse_number(name) <= static_cast<double>(record.cells.size());
  return !may_be_position && std::ranges::count(std::span(record.cells).subspan(1), "") == 0;
}

/// The words that say nothing about a header: those `given` as missing, and the usual ones.
Names missing_words(const Names& given) {
  Names words = *CellParameters().missing;
  words.insert(words.end(), given.begin(), given.end());
  std::ranges::transform(words, words.begin(), folded_name);
  return words;
}

/// Whether the first record is all text, above a column of figures.
bool heads_figures(Records records, const Names& missing) {
  const auto is_missing = [&](const std::string& cell) {
    return is_error_cell(cell) || std::ranges::find(missing, folded_name(cell)) != missing.end();
  };
  const auto is_value = [](const std::string& cell) {
    return is_figure(cell) || looks_like_amount(cell) || formats_that_fit(cell).any();
  };
  const SampleRecord& top = records.front();
  if (count_figures(top) != 0 || top.filled() + 1 < top.used()) return false;
  for (size_t column = 0; column < top.cells.size(); ++column) {
    if (is_missing(top.cells[column]) || is_value(top.cells[column])) continue;
    size_t figures = 0;
    size_t present = 0;
    for (const SampleRecord& row : records.subspan(1)) {
      if (column >= row.cells.size() || is_missing(row.cells[column])) continue;
      ++present;
      figures += is_value(row.cells[column]) ? 1 : 0;
    }
    if (present != 0 && figures == present) return true;
  }
  return false;
}

/// A header's width leaves out trailing separators, unless the rows fill those columns.
size_t header_width(Records records) {
  size_t width = records.front().used();
  for (const SampleRecord& row : records.subspan(1)) {
    if (row.used() <= records.front().cells.size()) width = std::max(width, row.used());
  }
  return width;
}

/// The commonest number of cells, less any trailing separators that some rows lack.
size_t common_width(Records records) {
  std::map<size_t, size_t> counts;
  for (const SampleRecord& record : records) ++counts[record.cells.size()];
  size_t width = 0;
  size_t most = 0;
  for (const SampleRecord& record : records) {
    // A title has one cell, so that width must be strictly the commonest.
    const size_t votes = (2 * counts[record.cells.size()]) + (record.cells.size() > 1 ? 1 : 0);
    if (votes > most) std::tie(most, width) = std::pair(votes, record.cells.size());
  }
  size_t used = 0;
  for (const SampleRecord& record : records) {
    if (record.cells.size() == width) used = std::max(used, record.used());
  }
  return counts.lower_bound(used)->first;
}

bool has_date_and_time(const SampleRecord& row) {
  return std::ranges::adjacent_find(
             row.cells, [](const std::string& date, const std::string& time) {
               return parse_date(date, {}) && parse_date(date + ' ' + time, {});
             }) != row.cells.end();
}

/// Whether each row has one cell more than the header, and starts with a name of its own. A
/// separator within a cell also adds one, so a name must be quoted, or be plainly one.
bool has_row_names(Records records, char delimiter) {
  const size_t width = records.front().cells.size() + 1;
  const Records rows = records.subspan(1);
  const auto is_as_wide = [&](const SampleRecord& row) { return row.cells.size() == width; };
  if (records.front().filled() + 1 != width || !std::ranges::all_of(rows, is_as_wide) ||
      std::ranges::count(rows, width, &SampleRecord::used) == 0 ||
      (delimiter == ' ' && has_date_and_time(rows.front()))) {
    return false;
  }
  Names names;
  for (const SampleRecord& row : rows) names.push_back(row.cells.front());
  if (std::set(names.begin(), names.end()).size() != names.size()) return false;
  if (std::ranges::all_of(records, &SampleRecord::starts_quoted)) return true;
  if (delimiter == '\t' && names.size() > 1 && std::ranges::none_of(names, is_figure)) return true;
  return (delimiter == '\t' || delimiter == ' ') && count_up(names);
}

/// Whether `title` has the width of `rows`, and figures wherever they have nothing else.
bool is_like_a_row(const SampleRecord& title, Records rows, size_t width) {
  if (rows.empty() || !title.fits(width) || count_figures(title) < 2 || title.filled() * 2 <= width)
    return false;
  for (size_t column = 0; column < width; ++column) {
    const auto has_figure = [&](const SampleRecord& row) {
      return column < row.cells.size() && is_figure(row.cells[column]);
    };
    const bool agrees = has_figure(title)
                            ? std::ranges::any_of(rows, has_figure)
                            : title.cells[column].empty() || !std::ranges::all_of(rows, has_figure);
    if (!agrees) return false;
  }
  return true;
}

/// Completes a heading whose titles and header are known. `records` start below the titles.
void measure(Heading& heading, Records records) {
  if (heading.has_header) {
    heading.has_row_names = has_row_names(records, heading.syntax.delimiter);
    heading.width = header_width(records) + (heading.has_row_names ? 1 : 0);
    records = records.subspan(1);
  }
  size_t figures = 0;
  for (const SampleRecord& row : records) {
    ++(row.fits(heading.width) ? heading.fitting : heading.misfits);
    figures += count_figures(row);
  }
  heading.figures =
      static_cast<double>(figures) / std::max<size_t>(heading.width * records.size(), 1);
}

/// The names that a header may hold. Those of sidecar files are in none.
Names header_names(Names names) {
  std::erase_if(names, is_sidecar_role);
  return names;
}

class HeadingSearch {
 public:
  explicit HeadingSearch(const HeadingQuery& query)
      : has_header_(query.has_header),
        expected_(header_names(query.expected.names)),
        index_(expected_),
        missing_(missing_words(query.expected.missing)) {}

  void consider(const Sample& sample, const Syntax& syntax) {
    if (sample.empty()) return;
    if (has_header_ != false) look_for_names(sample, syntax);
    if (!named_) guess_from_shape(sample, syntax);
  }

  [[nodiscard]] bool is_certain() const { return named_ && named_score_ == perfect_score(); }
  [[nodiscard]] Heading best() const { return named_ ? *named_ : shaped_; }

 private:
  /// The expected names found, and whether the next record agrees on the width.
  using NamedScore = std::pair<size_t, bool>;
  [[nodiscard]] NamedScore perfect_score() const { return {expected_.size(), true}; }

  [[nodiscard]] size_t count_expected(const SampleRecord& record, bool is_below_rows) const {
    std::vector<bool> found(expected_.size());
    const std::string* figure = nullptr;
    bool any_word = false;
    for (const std::string& cell : record.cells) {
      const auto index = index_.find(cell);
      if (!index) continue;
      found[*index] = true;
      figure = &cell;
      any_word = any_word || !is_figure(cell);
    }
    const size_t count = std::ranges::count(found, true);
    // A row may well hold a figure that is also a column's name.
    const bool is_evidence =
        any_word || has_header_ == true || (count > 1 && count == expected_.size()) ||
        (count != 0 && !is_below_rows && has_figures_for_names(record, *figure));
    return is_evidence ? count : 0;
  }

  void look_for_names(Records records, const Syntax& syntax) {
    // Titles may hold figures too, but more lines of them than this are the table.
    constexpr size_t most_rows_above = 3;
    size_t rows_above = 0;
    for (size_t index = 0; index < records.size() && !is_certain(); ++index) {
      const Records rest = records.subspan(index);
      const size_t found = count_expected(rest.front(), rows_above != 0);
      // Below what may be a row, a name alone could be one of the table's cells.
      const bool is_beyond_doubt = rows_above == 0 || (found > 1 && found == expected_.size()) ||
                                   (found != 0 && !named_ && heads_figures(rest, missing_));
      if (found != 0 && is_beyond_doubt)
        offer({.syntax = syntax, .titles = index, .has_header = true, .names_found = found},
              records);
      const bool is_row = rest.front().filled() > 2 && count_figures(rest.front()) > 1;
      if (rows_above != 0 ||
          (is_row && rest.size() > 1 && rest[1].fits(rest.front().cells.size()))) {
        if (++rows_above > most_rows_above) break;
      }
    }
  }

  void offer(Heading heading, Records records) {
    const Records rest = records.subspan(heading.titles);
    measure(heading, rest);
    const NamedScore score(heading.names_found, rest.size() == 1 || rest[1].fits(heading.width));
    if (score <= named_score_) return;
    // One row cannot show whether a cell too many is a name or a fault, or an empty one a value.
    heading.confirmed =
        rest.size() > 1 && (rest[1].cells.size() != rest[0].cells.size() + 1 ||
                            (score.second && !rest[1].starts_quoted && !heading.has_row_names));
    for (size_t title = 0; title < heading.titles; ++title) {
      if (is_like_a_row(records[title], rest.subspan(1), heading.width)) heading.row_above = title;
    }
    named_score_ = score;
    named_ = std::move(heading);
  }

  void guess_from_shape(Records records, const Syntax& syntax) {
    Heading heading{.syntax = syntax, .width = common_width(records)};
    const auto is_title = [&](const SampleRecord& record) {
      return record.filled() == 1 && record.cells.size() < heading.width &&
             count_figures(record) == 0;
    };
    heading.titles = std::ranges::find_if_not(records, is_title) - records.begin();
    records = records.subspan(heading.titles);

    const bool by_position = std::ranges::all_of(
        expected_, [](const std::string& name) { return numbered_name(name, 'c').has_value(); });
    const bool looks_like_header =
        by_position ? heads_figures(records, missing_) : count_figures(records.front()) == 0;
    heading.has_header = has_header_.value_or(looks_like_header);
    heading.confirmed = by_position && !heading.has_header && heading.width >= expected_.size();
    measure(heading, records);

    const ShapeScore score(heading.width > 1 ? records.size() - heading.misfits : 0,
                           heading.figures);
    if (shaped_.width == 0 || score > shape_score_) {
      shape_score_ = score;
      shaped_ = std::move(heading);
    }
  }

  /// The records that agree on a width, and the fraction of cells that are figures.
  using ShapeScore = std::pair<size_t, double>;

  std::optional<bool> has_header_;
  Names expected_;
  NameIndex index_;
  Names missing_;
  std::optional<Heading> named_;
  NamedScore named_score_;
  Heading shaped_;
  ShapeScore shape_score_;
};

}  // namespace

Heading find_heading(const HeadingQuery& query, Syntax syntax, std::string_view delimiters) {
  HeadingSearch search(query);
  for (const char delimiter : delimiters) {
    if (search.is_certain()) break;
    syntax.delimiter = delimiter;
    search.consider(take_sample(query.text, syntax, 1, heading_records), syntax);
  }
  return search.best();
}

}  // namespace boostbin
