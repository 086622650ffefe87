#include "features/column_pairs.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "features/category_groups.hpp"
#include "runtime/parallel.hpp"

namespace boostbin {
namespace {

using GradientLists = std::span<const std::span<const Gradient>>;

constexpr size_t most_paired_columns = 12;
constexpr double least_evidence = 3;

/// How far rows of one group agree in their gradients, against chance. The measure is the sum of
/// the products of every two rows in a group, with large groups scaled down.
class Agreement {
 public:
  void add(const CategoryGroups& groups, std::span<const Gradient> gradients) {
    struct Powers {
      double rows = 0;
      double first = 0;
      double second = 0;
      double fourth = 0;
    };
    std::vector<Powers> sums(groups.keys.size() + 1);
    groups.cluster->in_row_order(sums, [&] {
      for (size_t row = 0; row < gradients.size(); ++row) {
        const double gradient = gradients[row].first;
        Powers& sum = sums[groups.of_row[row]];
        sum.rows += 1;
        sum.first += gradient;
        sum.second += gradient * gradient;
        sum.fourth += gradient * gradient * gradient * gradient;
      }
    });
    sums.pop_back();
    for (const Powers& sum : sums) {
      products_ += ((sum.first * sum.first) - sum.second) / sum.rows;
      variance_ += 2 * ((sum.second * sum.second) - sum.fourth) / (sum.rows * sum.rows);
    }
  }

  [[nodiscard]] double evidence() const {
    return variance_ > 0 && std::isfinite(variance_) ? products_ / std::sqrt(variance_) : 0;
  }

 private:
  double products_ = 0;
  double variance_ = 0;
};

void take_out_effects(const CategoryGroups& groups, std::span<Gradient> gradients) {
  const std::vector<GroupSums> sums = sum_by_group(groups, gradients);
  const double smoothing = fitted_smoothing(groups, sums, gradients);
  for (size_t row = 0; row < gradients.size(); ++row) {
    const double effect = sums[groups.of_row[row]].encoding(smoothing);
    gradients[row].first += static_cast<float>(effect * gradients[row].second);
  }
}

/// In parallel, unless the tasks wait for other ranks, or must share a limited memory.
void for_each_weighing(const Dataset& data, size_t count, const std::function<void(size_t)>& task) {
  if (data.targets.cluster().is_alone() && Pager::active() == nullptr)
    return parallel_for(count, task);
  for (size_t index = 0; index < count; ++index) task(index);
}

struct GroupedColumn {
  uint32_t column = 0;
  double evidence = 0;
  CategoryGroups groups;
};

/// The columns that say most on their own, rising.
std::vector<GroupedColumn> strongest_columns(const Dataset& data, std::span<const uint32_t> columns,
                                             GradientLists gradients) {
  std::vector<GroupedColumn> strongest(columns.size());
  for_each_weighing(data, columns.size(), [&](size_t index) {
    const CategoryGroups groups = group_by_categories(data, columns.subspan(index, 1));
    Agreement agreement;
    for (const auto output : gradients) agreement.add(groups, output);
    strongest[index] = {.column = columns[index], .evidence = agreement.evidence()};
  });
  std::ranges::stable_sort(strongest, std::greater(), &GroupedColumn::evidence);
  strongest.resize(std::min(strongest.size(), most_paired_columns));
  std::ranges::sort(strongest, {}, &GroupedColumn::column);
  for (GroupedColumn& one : strongest) one.groups = group_by_categories(data, {&one.column, 1});
  return strongest;
}

double evidence_for_pair(const Dataset& data, const GroupedColumn& first,
                         const GroupedColumn& second, GradientLists gradients) {
  const CategoryGroups both = group_by_categories(data, std::array{first.column, second.column});
  // Where one column nearly determines the other, the pair is that column again.
  const size_t finer = std::max(first.groups.keys.size(), second.groups.keys.size());
  if (both.keys.size() <= finer + (finer / 20)) return 0;
  Agreement agreement;
  for (const auto output : gradients) {
    RowVector<Gradient> rest(output.begin(), output.end());
    take_out_effects(first.groups, rest);
    take_out_effects(second.groups, rest);
    agreement.add(both, rest);
  }
  return agreement.evidence();
}

}  // namespace

std::vector<ColumnPair> telling_pairs(const Dataset& data, std::span<const uint32_t> columns,
                                      GradientLists gradients,
                                      const std::function<bool(uint32_t, uint32_t)>& allowed) {
  if (columns.size() < 2) return {};
  const std::vector<GroupedColumn> strongest = strongest_columns(data, columns, gradients);
  std::vector<std::pair<const GroupedColumn*, const GroupedColumn*>> candidates;
  for (const GroupedColumn& first : strongest) {
    for (const GroupedColumn& second : strongest) {
      if (first.column < second.column && allowed(first.column, second.column)) {
        candidates.emplace_back(&first, &second);
      }
    }
  }
  std::vector<ColumnPair> pairs(candidates.size());
  for_each_weighing(data, pairs.size(), [&](size_t index) {
    const auto [first, second] = candidates[index];
    pairs[index] = {{first->column, second->column},
                    evidence_for_pair(data, *first, *second, gradients)};
  });
  std::ranges::stable_sort(pairs, std::greater(), &ColumnPair::evidence);
  std::erase_if(pairs, [](const ColumnPair& pair) { return pair.evidence < least_evidence; });
  return pairs;
}

}  // namespace boostbin
