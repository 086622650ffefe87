#include "read/delimited/header.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include "read/delimited/sample.hpp"
#include "text/names.hpp"

namespace boostbin {
namespace {

constexpr size_t heading_records = 40;

using Records = std::span<const SampleRecord>;

size_t count_figures(const SampleRecord& record) {
  return std::ranges::count_if(record.cells, is_figure);
}

/// pandas calls unnamed columns 0, 1, 2 and so on.
bool counts_from_zero(const SampleRecord& record) {
  size_t next = 0;
  for (const std::string& cell : record.cells) {
    if (!cell.empty() && cell != std::to_string(next++)) return false;
  }
  return next > 1;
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
    return std::ranges::find(missing, folded_name(cell)) != missing.end();
  };
  const SampleRecord& top = records.front();
  if (count_figures(top) != 0 || top.filled() + 1 < top.used()) return false;
  for (size_t column = 0; column < top.cells.size(); ++column) {
    if (is_missing(top.cells[column])) continue;
    size_t figures = 0;
    size_t present = 0;
    for (const SampleRecord& row : records.subspan(1)) {
      if (column >= row.cells.size() || is_missing(row.cells[column])) continue;
      ++present;
      figures += is_figure(row.cells[column]) ? 1 : 0;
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

class HeadingSearch {
 public:
  HeadingSearch(std::optional<bool> has_header, const Expectation& expected)
      : has_header_(has_header),
        expected_(expected.names),
        index_(expected.names),
        missing_(missing_words(expected.missing)) {}

  void consider(const Sample& sample, char delimiter) {
    if (sample.empty()) return;
    if (has_header_ != false) look_for_names(sample, delimiter);
    if (!named_) guess_from_shape(sample, delimiter);
  }

  [[nodiscard]] bool is_certain() const { return named_ && named_score_ == perfect_score(); }
  [[nodiscard]] Heading best() const { return named_ ? *named_ : shaped_; }

 private:
  /// The expected names found, and whether the next record agrees on the width.
  using NamedScore = std::pair<size_t, bool>;
  [[nodiscard]] NamedScore perfect_score() const { return {expected_.size(), true}; }

  [[nodiscard]] size_t count_expected(const SampleRecord& record) const {
    std::vector<bool> found(expected_.size());
    bool any_word = false;
    for (const std::string& cell : record.cells) {
      const auto index = index_.find(cell);
      if (!index) continue;
      found[*index] = true;
      any_word = any_word || !is_figure(cell);
    }
    const size_t count = std::ranges::count(found, true);
    // A row may well hold a figure that is also a column's name.
    const bool is_evidence = any_word || has_header_ == true || counts_from_zero(record) ||
                             (count > 1 && count == expected_.size());
    return is_evidence ? count : 0;
  }

  void look_for_names(Records records, char delimiter) {
    // Titles may hold figures too, but more lines of them than this are the table.
    constexpr size_t most_rows_above = 3;
    size_t rows_above = 0;
    for (size_t index = 0; index < records.size() && !is_certain(); ++index) {
      const Records rest = records.subspan(index);
      const size_t found = count_expected(rest.front());
      // Below what may be a row, a name alone could be one of the table's cells.
      const bool is_beyond_doubt = rows_above == 0 || (found > 1 && found == expected_.size()) ||
                                   (found != 0 && !named_ && heads_figures(rest, missing_));
      if (found != 0 && is_beyond_doubt) {
        const size_t width = header_width(rest);
        const NamedScore score(found, rest.size() == 1 || rest[1].fits(width));
        if (score > named_score_) {
          named_score_ = score;
          named_ = {delimiter, index, true, width, rest.size() > 1, true, rows_above != 0};
        }
      }
      const bool is_row = rest.front().filled() > 2 && count_figures(rest.front()) > 1;
      if (rows_above != 0 ||
          (is_row && rest.size() > 1 && rest[1].fits(rest.front().cells.size()))) {
        if (++rows_above > most_rows_above) break;
      }
    }
  }

  void guess_from_shape(Records records, char delimiter) {
    Heading heading{.delimiter = delimiter, .width = common_width(records)};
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
    if (heading.has_header) heading.width = header_width(records);

    size_t fitting = 0;
    size_t figures = 0;
    for (const SampleRecord& record : records) {
      fitting += record.fits(heading.width) ? 1 : 0;
      figures += count_figures(record);
    }
    const ShapeScore score(heading.width > 1 ? fitting : 0,
                           static_cast<double>(figures) / (heading.width * records.size()));
    if (shaped_.width == 0 || score > shape_score_) {
      shape_score_ = score;
      shaped_ = heading;
    }
  }

  /// The records that agree on a width, and the fraction of cells that are figures.
  using ShapeScore = std::pair<size_t, double>;

  std::optional<bool> has_header_;
  const Names& expected_;
  NameIndex index_;
  Names missing_;
  std::optional<Heading> named_;
  NamedScore named_score_;
  Heading shaped_;
  ShapeScore shape_score_;
};

}  // namespace

Heading find_heading(std::string_view text, Syntax syntax, std::string_view delimiters,
                     std::optional<bool> has_header, const Expectation& expected) {
  HeadingSearch search(has_header, expected);
  for (const char delimiter : delimiters) {
    if (search.is_certain()) break;
    syntax.delimiter = delimiter;
    search.consider(take_sample(text, syntax, 1, heading_records), delimiter);
  }
  return search.best();
}

}  // namespace boostbin
