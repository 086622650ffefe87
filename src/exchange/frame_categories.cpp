#include "exchange/frame_categories.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "runtime/log.hpp"
#include "text/cells.hpp"
#include "text/names.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

constexpr double impossible = std::numeric_limits<double>::infinity();

/// How many of the list's names lie beyond the codes that the column took, if it can be its list.
double unused_names(const ForeignColumn& column, const CategoryList& list) {
  const auto count = static_cast<double>(list.names.size());
  if (column.is_constant) return column.is_categorical ? 0 : std::max(count - 1, 0.0);
  if (!column.may_hold_codes || column.most >= count) return impossible;
  // LightGBM forgets rare categories, but keeps the whole range of a number.
  return count - 1 - column.most + (column.is_categorical ? 0 : column.least);
}

/// Aligns the lists with the columns, both in order, by dynamic programming from either end.
class Alignment {
 public:
  explicit Alignment(const ForeignModel& foreign)
      : columns_(foreign.columns),
        lists_(foreign.category_lists),
        before_(columns_.size() + 1, std::vector(lists_.size() + 1, impossible)),
        after_(before_) {
    for (auto& costs : before_) costs.front() = 0;
    for (auto& costs : after_) costs.back() = 0;
    for (size_t column = 0; column < columns_.size(); ++column) {
      const size_t mirror = columns_.size() - 1 - column;
      for (size_t list = 0; list < lists_.size(); ++list) {
        before_[column + 1][list + 1] =
            std::min(before_[column][list + 1], before_[column][list] + cost(column, list));
        after_[mirror][list] =
            std::min(after_[mirror + 1][list], cost(mirror, list) + after_[mirror + 1][list + 1]);
      }
    }
  }

  /// The fewest unused names of any alignment.
  [[nodiscard]] double best() const { return after_[0][0]; }
  /// The same among those that give `list` to `column`.
  [[nodiscard]] double best_with(size_t column, size_t list) const {
    return before_[column][list] + cost(column, list) + after_[column + 1][list + 1];
  }
  [[nodiscard]] bool may_have_no_list(size_t column) const {
    for (size_t list = 0; list <= lists_.size(); ++list) {
      if (before_[column][list] + after_[column + 1][list] < impossible) return true;
    }
    return false;
  }

 private:
  [[nodiscard]] double cost(size_t column, size_t list) const {
    return unused_names(columns_[column], lists_[list]);
  }

  const std::vector<ForeignColumn>& columns_;
  const std::vector<CategoryList>& lists_;
  /// By column and list: the least cost of aligning all that comes before, or from there on.
  std::vector<std::vector<double>> before_;
  std::vector<std::vector<double>> after_;
};

bool names_are_codes(const CategoryList& list) {
  for (size_t code = 0; code < list.names.size(); ++code) {
    if (list.names[code] != std::to_string(code)) return false;
  }
  return true;
}

[[noreturn]] void refuse_lists(const ForeignModel& foreign, const Names& suspects) {
  Names likeliest;
  for (const ForeignColumn& column : foreign.columns) {
    if (column.is_categorical) likeliest.push_back(column.name);
  }
  const size_t count = foreign.category_lists.size();
  throw DataError(
      fmt::format(
          "pandas_categorical names the categories of {} of the columns, and does not say "
          "which{}",
          count,
          suspects.empty() ? "" : "; the values leave a doubt about " + list_names(suspects)),
      fmt::format(
          "list the frame's columns of the type category, ordered or not, with --categorical{}",
          likeliest.size() == count
              ? fmt::format("; if none was ordered, they are '{}'", joined(likeliest, ","))
              : ""));
}

/// The column of each list. The best alignment stands only if no other could pass for it unnoticed:
/// another may differ only by giving text to a column that is read as numbers, which scoring
/// refuses.
std::vector<size_t> infer_owners(ForeignModel& foreign) {
  std::vector<ForeignColumn>& columns = foreign.columns;
  const std::vector<CategoryList>& lists = foreign.category_lists;
  constexpr size_t most_cells = size_t{1} << 23;
  if ((columns.size() + 8) * (lists.size() + 8) > most_cells) refuse_lists(foreign, {});
  const Alignment alignment(foreign);
  if (alignment.best() == impossible) refuse_lists(foreign, {});

  std::vector<size_t> owners(lists.size(), columns.size());
  Names suspects;
  for (size_t column = 0; column < columns.size(); ++column) {
    bool is_owner = false;
    bool ties = false;
    bool could_hide = false;
    for (size_t list = 0; list < lists.size(); ++list) {
      const double cost = alignment.best_with(column, list);
      if (cost == impossible) continue;
      could_hide = could_hide || columns[column].is_categorical || lists[list].is_numeric;
      if (cost != alignment.best()) continue;
      if (owners[list] == columns.size()) {
        owners[list] = column;
        is_owner = true;
      } else {
        ties = true;
      }
    }
    if (ties || (could_hide && !is_owner)) suspects.push_back(columns[column].name);
    columns[column].takes_codes_too = is_owner && alignment.may_have_no_list(column);
  }
  if (!suspects.empty()) refuse_lists(foreign, suspects);
  return owners;
}

std::vector<size_t> named_owners(const Names& named, const ForeignModel& foreign) {
  Names names;
  for (const ForeignColumn& column : foreign.columns) names.push_back(column.name);
  std::vector<size_t> owners;
  for (const std::string& name : named) {
    const auto found = find_name(names, name);
    if (!found) {
      throw UsageError(fmt::format("--categorical: the model has no column {}", shown(name)),
                       "it has " + list_names(names));
    }
    owners.push_back(*found);
  }
  std::ranges::sort(owners);
  const std::vector<CategoryList>& lists = foreign.category_lists;
  if (owners.size() != lists.size() || std::ranges::adjacent_find(owners) != owners.end()) {
    throw UsageError(
        fmt::format("--categorical: the file lists the categories of {} columns", lists.size()),
        "name each column that had the type category in LightGBM's data frame");
  }
  for (size_t list = 0; list < lists.size(); ++list) {
    if (unused_names(foreign.columns[owners[list]], lists[list]) < impossible) continue;
    throw UsageError(fmt::format("--categorical: the values of {} are not codes of {}",
                                 shown(names[owners[list]]), list_names(lists[list].names)));
  }
  return owners;
}

}  // namespace

void match_category_lists(const Names& named, ForeignModel& foreign) {
  std::vector<CategoryList>& lists = foreign.category_lists;
  // Then it makes no difference whose they are.
  if (named.empty() && std::ranges::all_of(lists, names_are_codes)) return;
  const std::vector<size_t> owners =
      named.empty() ? infer_owners(foreign) : named_owners(named, foreign);
  for (size_t list = 0; list < lists.size(); ++list) {
    ForeignColumn& column = foreign.columns[owners[list]];
    log::detail("column {} has the categories {}", shown(column.name),
                list_names(lists[list].names));
    column.categories = std::move(lists[list]);
  }
}

}  // namespace boostbin
