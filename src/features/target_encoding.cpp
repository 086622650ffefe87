#include "features/target_encoding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <span>
#include <string>
#include <utility>

#include "base/check.hpp"
#include "base/random.hpp"
#include "features/category_groups.hpp"
#include "features/column_pairs.hpp"
#include "features/constraints.hpp"
#include "features/first_gradients.hpp"
#include "model/lookup.hpp"
#include "runtime/parallel.hpp"
#include "runtime/stage_timer.hpp"

namespace boostbin {
namespace {

constexpr size_t few_categories = 32;
/// A column of more is left to its encodings alone.
constexpr size_t most_split_categories = 255;
constexpr uint32_t encoding_folds = 5;
constexpr int encoding_bins = 32;
constexpr size_t most_encoded_outputs = 16;
constexpr size_t most_pair_features = 64;
constexpr size_t most_pair_keys = size_t{1} << 20;

/// Adds a numeric feature to a matrix. With no `values`, every row is in its first bin.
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

/// The outputs that get an encoding each: all of them, or the commonest of many classes.
std::vector<size_t> encoded_outputs(const std::vector<RowVector<Gradient>>& gradients,
                                    Cluster& cluster) {
  std::vector<GroupSums> totals(gradients.size());
  cluster.in_row_order(totals, [&] {
    for (size_t output = 0; output < totals.size(); ++output) {
      for (const Gradient row : gradients[output]) totals[output].add(row);
    }
  });
  std::vector<size_t> outputs(gradients.size());
  std::iota(outputs.begin(), outputs.end(), 0);
  std::ranges::stable_sort(outputs, std::greater(),
                           [&](size_t output) { return totals[output].hessian; });
  outputs.resize(std::min(outputs.size(), most_encoded_outputs));
  std::ranges::sort(outputs);
  return outputs;
}

class Encoder {
 public:
  Encoder(const Parameters& parameters, Problem& problem, Device& device)
      : parameters_(parameters),
        problem_(problem),
        data_(problem.training.data),
        bins_(data_.bins),
        cluster_(data_.targets.cluster()),
        binner_(device.make_binner()),
        gradients_(first_gradients(parameters.task, problem)),
        outputs_(encoded_outputs(gradients_, cluster_)),
        key_(RandomKey(*parameters.boosting.seed).child(Purpose::target_folds)) {}

  void encode() {
    const std::vector<Column>& columns = problem_.start.schema.columns;
    std::vector<uint32_t> categorical;
    for (uint32_t column = 0; column < columns.size(); ++column) {
      if (columns[column].type == ColumnType::category) categorical.push_back(column);
      if (!has_many_categories(columns[column])) continue;
      encode_groups({column}, group_by_categories(data_, {&column, 1}));
    }
    encode_pairs(categorical);
    if (outputs_.size() < gradients_.size()) return;
    // A constant column is offered to no tree.
    for (const uint32_t column : categorical) {
      if (columns[column].categories.size() <= most_split_categories) continue;
      bins_.columns[column] = DenseColumn(bins_.rows, bins_.features()[column].count);
    }
  }

 private:
  void encode_pairs(std::span<const uint32_t> categorical) {
    const std::vector<Column>& columns = problem_.start.schema.columns;
    const std::vector<BitField> together = interaction_groups(parameters_.tree, problem_.start);
    const auto allowed = [&](uint32_t first, uint32_t second) {
      const auto has_both = [&](const BitField& group) {
        return group.test(first) && group.test(second);
      };
      // Trees can pair two columns of few categories by themselves.
      return (has_many_categories(columns[first]) || has_many_categories(columns[second])) &&
             (together.empty() || std::ranges::any_of(together, has_both));
    };
    std::vector<std::span<const Gradient>> gradients;
    gradients.reserve(outputs_.size());
    for (const size_t output : outputs_) gradients.emplace_back(gradients_[output]);

    const size_t features_each = outputs_.size() + 1;
    size_t features = 0;
    size_t keys = 0;
    for (const ColumnPair& pair : telling_pairs(data_, categorical, gradients, allowed)) {
      if (features + features_each > most_pair_features) break;
      const CategoryGroups groups = group_by_categories(data_, pair.columns);
      if (keys + (features_each * groups.keys.size()) > most_pair_keys) continue;
      encode_groups({pair.columns.begin(), pair.columns.end()}, groups);
      features += features_each;
      keys += features_each * groups.keys.size();
    }
  }

  void encode_groups(const std::vector<uint32_t>& columns, const CategoryGroups& groups) {
    const Schema& schema = problem_.start.schema;
    std::string source = schema.columns[columns[0]].name;
    if (columns.size() > 1) source += ", " + schema.columns[columns[1]].name;

    for (const size_t output : outputs_) {
      LookupFeature encoding{fmt::format("effect({}{})", source, output_name(output)), columns,
                             groups.keys};
      const RowVector<float> values = fill_encoding(groups, gradients_[output], encoding);
      append(std::move(encoding), values);
    }
    LookupFeature count{fmt::format("count({})", source), columns, groups.keys};
    const RowVector<float> values = fill_counts(groups, count);
    append(std::move(count), values);
  }

  [[nodiscard]] std::string output_name(size_t output) const {
    if (gradients_.size() == 1) return {};
    const Names& classes = problem_.start.schema.classes;
    return classes.empty() ? fmt::format("; {}", (*parameters_.task.quantiles)[output])
                           : "; " + classes[output];
  }

  /// Fills in the lookup's values, and returns the training rows' own.
  RowVector<float> fill_encoding(const CategoryGroups& groups, std::span<const Gradient> gradients,
                                 LookupFeature& lookup) const {
    const std::vector<GroupSums> whole = sum_by_group(groups, gradients);
    const double smoothing = fitted_smoothing(whole, gradients, cluster_);
    const auto value_of = [&](const GroupSums& sums) {
      return static_cast<float>(sums.encoding(smoothing)) + 0.0F;  // Never -0.
    };
    for (size_t group = 0; group < groups.keys.size(); ++group) {
      lookup.values.push_back(value_of(whole[group]));
    }

    // All features share the folds: between them, different folds would single a row's label out.
    const RowVector<uint32_t>& queries = data_.targets.groups;
    const uint32_t rows_before = data_.targets.shard.rows_before;
    const auto cell_of = [&](uint32_t row) {
      const uint32_t fold =
          key_.below(queries.empty() ? rows_before + row : queries[row], encoding_folds);
      return (size_t{groups.of_row[row]} * encoding_folds) + fold;
    };
    std::vector<GroupSums> folds(whole.size() * encoding_folds);
    cluster_.in_row_order(folds, [&] {
      for (uint32_t row = 0; row < bins_.rows; ++row) folds[cell_of(row)].add(gradients[row]);
    });
    std::vector<float> outside(folds.size());
    for (size_t cell = 0; cell < groups.keys.size() * encoding_folds; ++cell) {
      // Added up afresh: a subtraction would leave a trace of the fold's own labels.
      GroupSums others;
      const size_t first = cell - (cell % encoding_folds);
      for (size_t other = first; other < first + encoding_folds; ++other) {
        if (other == cell) continue;
        others.gradient += folds[other].gradient;
        others.hessian += folds[other].hessian;
      }
      outside[cell] = value_of(others);
    }
    RowVector<float> values(bins_.rows);
    for (uint32_t row = 0; row < bins_.rows; ++row) values[row] = outside[cell_of(row)];
    return values;
  }

  /// A training row does not count itself, just as a new row is not counted.
  static RowVector<float> fill_counts(const CategoryGroups& groups, LookupFeature& lookup) {
    std::vector<uint32_t> counts(groups.keys.size() + 1);
    for (const uint32_t group : groups.of_row) ++counts[group];
    groups.cluster->allreduce_counts(counts);
    counts.back() = 1;
    lookup.values.assign(counts.begin(), counts.end() - 1);
    RowVector<float> values(groups.of_row.size());
    std::ranges::transform(groups.of_row, values.begin(),
                           [&](uint32_t group) { return static_cast<float>(counts[group] - 1); });
    return values;
  }

  [[nodiscard]] std::vector<float> choose_cuts(std::span<const float> values) const {
    constexpr uint32_t sample_size = 1 << 14;
    std::vector<ColumnSample> sample(1);
    const uint32_t rows = data_.targets.all_rows();
    std::vector<uint32_t> drawn;
    for (uint32_t draw = 0; draw < std::min(sample_size, rows); ++draw) {
      const uint32_t row = rows <= sample_size ? draw : key_.below(draw, rows);
      drawn.push_back(row - data_.targets.shard.rows_before);
    }
    // In order, for the sake of pages.
    std::ranges::sort(drawn);
    for (const uint32_t row : drawn) {
      if (row < values.size()) sample[0].values.push_back(values[row]);
    }
    sample[0].values = cluster_.allgather(sample[0].values);
    const int bins = std::min(encoding_bins, *parameters_.tree.max_bins);
    return binner_->choose_cuts(sample, bins - 1).front();
  }

  void append(LookupFeature lookup, std::span<const float> values) {
    append_feature(bins_, choose_cuts(values), values);
    problem_.start.lookups.push_back(std::move(lookup));
  }

  const Parameters& parameters_;
  Problem& problem_;
  Dataset& data_;
  BinMatrix& bins_;
  Cluster& cluster_;
  std::unique_ptr<Binner> binner_;
  std::vector<RowVector<Gradient>> gradients_;
  std::vector<size_t> outputs_;
  RandomKey key_;
};

}  // namespace

bool has_many_categories(const Column& column) { return column.categories.size() > few_categories; }

void add_target_encodings(const Parameters& parameters, Problem& problem, Device& device) {
  // An earlier model's encodings may hold the labels of these very rows.
  for (size_t lookup = problem.retired_lookups; lookup < problem.start.lookups.size(); ++lookup) {
    append_feature(problem.training.data.bins, {}, {});
  }
  if (*parameters.tree.categories == Categories::target &&
      std::ranges::any_of(problem.start.schema.columns, has_many_categories)) {
    const StageTimer timer("target encoding");
    Encoder(parameters, problem, device).encode();
  }
  if (problem.validation) add_lookup_features(problem, problem.validation->data);
}

void add_lookup_features(const Problem& problem, Dataset& unseen) {
  const std::vector<uint32_t>* grouped_by = nullptr;
  CategoryGroups groups;
  for (const LookupFeature& lookup : problem.start.lookups) {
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
