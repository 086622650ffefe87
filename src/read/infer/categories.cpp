#include "read/infer/categories.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "runtime/log.hpp"
#include "text/dates.hpp"
#include "text/names.hpp"

namespace boostbin {
namespace {

/// Gives the rows of a group to its commonest name, which then stands for the others in look-ups.
void merge_twins(const std::vector<size_t>& group, std::vector<uint32_t>& rows) {
  const size_t commonest = std::ranges::max(group, {}, [&](size_t index) { return rows[index]; });
  for (const size_t index : group) {
    if (index != commonest) rows[commonest] += std::exchange(rows[index], 0);
  }
}

}  // namespace

CellKinds kinds_of(const TextCounts& counts, const CellReader& reader) {
  CellKinds kinds;
  for (uint32_t code = 0; code < counts.texts().size(); ++code) {
    kinds.add(counts.texts()[code], counts.rows(code), reader);
  }
  return kinds;
}

CategoryList list_categories(const TextCounts& counts) {
  Names names;
  std::vector<uint32_t> rows;
  for (const uint32_t code : counts.texts().sorted_codes()) {
    names.emplace_back(counts.texts()[code]);
    rows.push_back(counts.rows(code));
  }
  CategoryList list;
  for (const std::vector<size_t>& group : twin_groups(names)) {
    const std::string& first = names[group.front()];
    const std::string_view first_code = without_zero_fraction(first);
    const auto other = std::ranges::find_if(group, [&](size_t index) {
      return !look_the_same(without_zero_fraction(names[index]), first_code);
    });
    if (other == group.end()) {
      merge_twins(group, rows);
    } else if (list.near_twins.empty()) {
      list.near_twins = {first, names[*other]};
    }
  }
  for (size_t index = 0; index < names.size(); ++index) {
    if (rows[index] == 0) continue;
    list.names.push_back(std::move(names[index]));
    list.rows.push_back(rows[index]);
  }
  return list;
}

void warn_of_misreading(const std::string& column, const CategoryList& categories,
                        const CellKinds& kinds, const CellReader& reader) {
  const Names& names = categories.names;
  const auto other_than = [&](ColumnType type) {
    const auto found = std::ranges::find_if(
        names, [&](const std::string& name) { return !reader.value(name, type); });
    return shown(found != names.end() ? *found : "");
  };
  if (kinds.numbers * 2 > kinds.present) {
    log::warning(
        "column {} is over half numbers, but categorical because of text such as {}; "
        "list that in --missing, which replaces the default list, or confirm with --categorical",
        shown(column), other_than(ColumnType::number));
  } else if (kinds.dates * 2 > kinds.present || are_mostly(names, looks_like_date)) {
    log::warning("column {} is categorical, since dates such as {} are not ISO 8601; {}",
                 shown(column), other_than(ColumnType::date), date_format_advice(names));
  } else if (are_mostly(names, looks_like_amount)) {
    log::warning(
        "column {} is categorical, since {} is not a plain number; remove any units, "
        "set --decimal, or confirm with --categorical",
        shown(column), other_than(ColumnType::number));
  } else if (!categories.near_twins.empty()) {
    log::warning(
        "column {}: {} and {} are nearly the same, but are two categories; "
        "spell them alike, or confirm with --categorical",
        shown(column), shown(categories.near_twins[0]), shown(categories.near_twins[1]));
  }
}

void warn_of_identifier(const std::string& column, const TextCounts& counts) {
  Names examples;
  for (uint32_t code = 0; code < std::min<size_t>(counts.texts().size(), 200); ++code) {
    examples.emplace_back(counts.texts()[code]);
  }
  std::string advice = "to use it, list it in --categorical";
  if (are_mostly(examples, looks_like_date)) {
    advice = "to read its dates, " + date_format_advice(examples);
  } else if (are_mostly(examples, looks_like_amount)) {
    advice = "to read its numbers, remove any units or set --decimal";
  }
  log::warning("column {} is nearly all distinct text, so it is left out as an identifier; {}",
               shown(column), advice);
}

void warn_of_totals(const std::string& column, const TextCounts& counts, size_t files) {
  for (const std::string_view word : {"Total", "TOTAL", "total", "Totals", "Total:", "Grand Total",
                                      "Grand total", "Sum", "SUM"}) {
    const uint32_t code = counts.texts().find(word);
    if (code == Dictionary::absent || counts.rows(code) > files) continue;
    log::warning("column {}: a row says {}; if it adds up the other rows, remove it", shown(column),
                 shown(word));
  }
}

}  // namespace boostbin
