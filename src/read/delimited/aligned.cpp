#include "read/delimited/aligned.hpp"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <span>
#include <string>
#include <utility>

#include "text/spelling.hpp"

namespace boostbin {
namespace {

bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }

void split_words(std::string_view line, std::vector<std::string_view>& words) {
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
  words.clear();
  for (const char* end = line.begin();;) {
    const char* const begin = std::find_if_not(end, line.end(), is_blank);
    if (begin == line.end()) return;
    end = std::find_if(begin, line.end(), is_blank);
    words.emplace_back(begin, end);
  }
}

/// Cuts at the longest run of blanks in each gutter, since cells further down may reach into it.
/// Leaves `fields` alone if the line does not keep to the gutters.
void split_at_gutters(std::string_view line, std::span<const Stretch> gutters,
                      std::vector<std::string_view>& fields) {
  struct Run {
    Stretch stretch;
    size_t byte = 0;
  };
  std::vector<Run> runs;
  for (size_t byte = 0, position = 0; byte < line.size(); ++byte) {
    if (line[byte] == ' ') {
      if (byte == 0 || line[byte - 1] != ' ') runs.push_back({{position, position}, byte});
      ++runs.back().stretch.end;
    }
    position += starts_character(line[byte]) ? 1 : 0;
  }
  std::vector<std::string_view> cut;
  size_t begin = 0;
  auto first = runs.begin();
  for (const Stretch& gutter : gutters) {
    while (first != runs.end() && first->stretch.end <= gutter.begin) ++first;
    const auto last = std::find_if(first, runs.end(),
                                   [&](const Run& run) { return run.stretch.begin >= gutter.end; });
    if (first == last) return;
    const size_t end = std::ranges::max(std::span(first, last), {}, [](const Run& run) {
                         return run.stretch.end - run.stretch.begin;
                       }).byte;
    cut.push_back(line.substr(begin, end - begin));
    begin = end;
  }
  cut.push_back(line.substr(begin));
  fields = std::move(cut);
}

/// The top lines of a table, with one byte for each character.
class Page {
 public:
  Page(std::string_view masked, size_t most) {
    while (!masked.empty() && lines_.size() < most) {
      const std::string_view line = take_line(masked);
      if (without_blanks(line).empty()) continue;
      std::ranges::copy_if(line, std::back_inserter(lines_.emplace_back()), starts_character);
    }
  }

  [[nodiscard]] const std::vector<std::string>& lines() const { return lines_; }

  /// Without padding, lines agree on their gutters only by chance.
  [[nodiscard]] bool is_padded() const {
    const auto has_tab = [](const std::string& line) { return line.find('\t') != line.npos; };
    const auto has_padding = [](const std::string& line) {
      return line.starts_with(' ') || line.find("  ") != line.npos;
    };
    return lines_.size() > 1 && std::ranges::none_of(lines_, has_tab) &&
           std::ranges::any_of(lines_, has_padding);
  }

  /// The stretches in which some line has text.
  [[nodiscard]] std::vector<Stretch> inked_stretches() const {
    std::vector<bool> is_inked(std::ranges::max(lines_, {}, &std::string::size).size());
    for (const std::string& line : lines_) {
      for (size_t at = 0; at < line.size(); ++at) is_inked[at] = is_inked[at] || line[at] != ' ';
    }
    std::vector<Stretch> stretches;
    for (size_t at = 0; at < is_inked.size(); ++at) {
      if (!is_inked[at]) continue;
      if (at == 0 || !is_inked[at - 1]) stretches.push_back({at, at});
      ++stretches.back().end;
    }
    return stretches;
  }

  [[nodiscard]] bool is_named(Stretch stretch) const {
    return !cell(lines_.front(), stretch).empty();
  }
  [[nodiscard]] bool is_filled(Stretch stretch) const {
    return std::ranges::any_of(
        rows(), [&](const std::string& line) { return !cell(line, stretch).empty(); });
  }
  /// Whether every cell of `stretch` reaches `edge`.
  [[nodiscard]] bool is_flush(Stretch stretch, size_t edge) const {
    return std::ranges::all_of(lines_, [&](const std::string& line) {
      return cell(line, stretch).empty() || !cell(line, {edge, edge + 1}).empty();
    });
  }
  /// Whether a stretch without a name holds row names, and not the first words of the next column.
  [[nodiscard]] bool has_row_names(Stretch stretch) const {
    const bool is_ragged_right =
        is_flush(stretch, stretch.begin) && !is_flush(stretch, stretch.end - 1);
    return std::ranges::all_of(rows(), [&](const std::string& line) {
      const std::string_view name = cell(line, stretch);
      return !name.empty() &&
             (is_ragged_right || name.find_first_not_of("0123456789") == name.npos);
    });
  }

 private:
  [[nodiscard]] std::span<const std::string> rows() const { return std::span(lines_).subspan(1); }
  static std::string_view cell(std::string_view line, Stretch stretch) {
    return without_blanks(
        line.substr(std::min(stretch.begin, line.size()), stretch.end - stretch.begin));
  }

  std::vector<std::string> lines_;
};

/// A stretch with only a name, or only cells, is part of a neighbour that is one blank away.
std::vector<Stretch> join_into_columns(const Page& page) {
  const std::vector<Stretch> stretches = page.inked_stretches();
  std::vector<Stretch> columns;
  for (size_t index = 0; index < stretches.size(); ++index) {
    Stretch column = stretches[index];
    const auto is_whole = [&] {
      return page.is_named(column) ? page.is_filled(column)
                                   : columns.empty() && page.has_row_names(column);
    };
    while (!is_whole() && index + 1 < stretches.size() &&
           stretches[index + 1].begin == column.end + 1) {
      column.end = stretches[++index].end;
    }
    if (!is_whole() && !columns.empty() && columns.back().end + 1 == column.begin) {
      columns.back().end = column.end;
    } else {
      columns.push_back(column);
    }
  }
  return columns;
}

}  // namespace

Gutters find_gutters(std::string_view masked, size_t most) {
  const Page page(masked, most);
  if (!page.is_padded()) return {};
  const std::vector<Stretch> columns = join_into_columns(page);
  Gutters gutters;
  for (size_t index = 0; index < columns.size(); ++index) {
    const Stretch column = columns[index];
    if (!page.is_flush(column, column.begin) && !page.is_flush(column, column.end - 1)) return {};
    if (index == 0) continue;
    if (!page.is_named(column)) return {};
    gutters.stretches.push_back({columns[index - 1].end, column.begin});
  }
  std::vector<std::string_view> words;
  for (const std::string& line : page.lines()) {
    split_words(line, words);
    gutters.overrule_words |= words.size() != columns.size();
  }
  return gutters;
}

void split_aligned(std::string_view line, const Gutters& gutters,
                   std::vector<std::string_view>& fields) {
  split_words(line, fields);
  if (fields.empty() || gutters.stretches.empty()) return;
  if (gutters.overrule_words || fields.size() != gutters.stretches.size() + 1) {
    split_at_gutters(line, gutters.stretches, fields);
  }
}

}  // namespace boostbin
