#include "read/infer/categories.hpp"

#include <algorithm>
#include <optional>
#include <utility>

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

/// The spellings of false and those of true, if `names` are nothing else.
std::vector<std::vector<size_t>> flag_groups(const Names& names) {
  std::vector<std::vector<size_t>> groups(2);
  for (size_t index = 0; index < names.size(); ++index) {
    const std::string_view code = without_zero_fraction(names[index]);
    const std::optional<double> truth = truth_number(code);
    if (!truth && code != "0" && code != "1") return {};
    groups[truth == 1 || code == "1" ? 1 : 0].push_back(index);
  }
  std::erase(groups, std::vector<size_t>());
  return groups;
}

}  // namespace

CountedCategories list_categories(const TextCounts& counts) {
  Names names;
  std::vector<uint32_t> rows;
  for (const uint32_t code : counts.texts().sorted_codes()) {
    names.emplace_back(counts.texts()[code]);
    rows.push_back(counts.rows(code));
  }
  CountedCategories list;
  const std::vector<std::vector<size_t>> flags = flag_groups(names);
  for (const std::vector<size_t>& group : flags.empty() ? twin_groups(names) : flags) {
    const std::string& first = names[group.front()];
    const std::string_view first_code = without_zero_fraction(first);
    const auto other = std::ranges::find_if(group, [&](size_t index) {
      return !look_the_same(without_zero_fraction(names[index]), first_code);
    });
    if (other == group.end() || !flags.empty()) {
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

}  // namespace boostbin
