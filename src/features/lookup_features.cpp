#include "features/lookup_features.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/check.hpp"
#include "features/category_groups.hpp"
#include "features/word_scores.hpp"
#include "model/lookup.hpp"
#include "runtime/parallel.hpp"

namespace boostbin {

void append_feature(BinMatrix& matrix, std::span<const float> cuts, std::span<const float> values) {
  BOOSTBIN_CHECK(values.empty() || values.size() == matrix.rows);
  matrix.cuts.add_numeric(cuts);
  DenseColumn& column = matrix.columns.emplace_back(matrix.rows, matrix.features().back().count);
  parallel_ranges(values.size(), 1 << 14, [&](size_t begin, size_t end) {
    std::vector<Bin> bins(end - begin);
    for (size_t row = begin; row < end; ++row) {
      bins[row - begin] = find_bin(values[row], cuts.data(), cuts.size());
    }
    column.write(begin, bins);
  });
}

void add_lookup_features(const Problem& problem, Dataset& unseen) {
  const std::vector<uint32_t>* grouped_by = nullptr;
  CategoryGroups groups;
  for (const LookupFeature& lookup : problem.start.lookups) {
    if (lookup.scores_words) {
      append_feature(unseen.bins, problem.training.data.bins.cuts.cuts(unseen.bins.columns.size()),
                     WordRows(unseen.bins, lookup.keys).scores(lookup));
      continue;
    }
    if (grouped_by == nullptr || *grouped_by != lookup.columns) {
      grouped_by = &lookup.columns;
      groups = group_by_categories(unseen, lookup.columns);
    }
    std::vector<float> by_group(groups.keys.size() + 1, lookup.fallback);
    std::ranges::transform(groups.keys, by_group.begin(),
                           [&](uint64_t key) { return look_up(lookup, key); });
    RowVector<float> by_row(unseen.bins.rows);
    for (size_t row = 0; row < by_row.size(); ++row) by_row[row] = by_group[groups.of_row[row]];
    append_feature(unseen.bins, problem.training.data.bins.cuts.cuts(unseen.bins.columns.size()),
                   by_row);
  }
}

void drop_unused_lookups(Model& model) {
  const size_t columns = model.schema.columns.size();
  std::vector<std::vector<Node*>> readers(model.lookups.size());
  for (Tree& tree : model.trees) {
    for (Node& node : tree) {
      if (!node.is_leaf() && node.feature >= columns)
        readers[node.feature - columns].push_back(&node);
    }
  }
  std::vector<LookupFeature> kept;
  for (size_t lookup = 0; lookup < readers.size(); ++lookup) {
    if (readers[lookup].empty()) continue;
    for (Node* node : readers[lookup]) node->feature = columns + kept.size();
    kept.push_back(std::move(model.lookups[lookup]));
  }
  model.lookups = std::move(kept);
}

}  // namespace boostbin
