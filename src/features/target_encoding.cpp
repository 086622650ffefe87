#include "features/target_encoding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <string>
#include <utility>

#include "base/random.hpp"
#include "features/category_groups.hpp"
#include "features/column_pairs.hpp"
#include "features/constraints.hpp"
#include "features/encoding_cuts.hpp"
#include "features/first_gradients.hpp"
#include "features/lookup_features.hpp"
#include "features/word_scores.hpp"
#include "folds/folds.hpp"
#include "model/lookup.hpp"
#include "runtime/stage_timer.hpp"

namespace boostbin {
namespace {

constexpr size_t few_categories = 32;
/// A column of more is left to its encodings alone.
constexpr size_t most_split_categories = 255;
constexpr uint32_t encoding_folds = 5;
constexpr uint32_t encoding_stretches = 32;
constexpr int coarse_bins = 32;
constexpr int score_bins = 64;
/// A precise encoding may have this many times `max_bins`.
constexpr size_t most_refinement = 16;
constexpr size_t most_encoded_outputs = 16;
constexpr size_t most_pair_features = 64;
constexpr size_t most_pair_keys = size_t{1} << 20;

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
        first_(parameters.task, problem),
        gradients_(first_.outputs()),
        outputs_(encoded_outputs(gradients_, cluster_)),
        key_(RandomKey(*parameters.boosting.seed).child(Purpose::target_folds)) {
    if (has_times(data_.targets)) {
      time_folds_ = ordered_folds(data_.targets, encoding_stretches - 1);
      for (uint32_t stretch = 0; time_folds_.count != 0 && stretch <= time_folds_.count;
           ++stretch) {
        stretches_.push_back(time_folds_.held_out_rows(stretch));
      }
    } else if (has_units(data_.targets)) {
      unit_folds_ = make_folds(data_.targets, encoding_folds, *parameters.boosting.seed);
    }
  }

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

  void score_words() {
    const Schema& schema = problem_.start.schema;
    static_assert(encoding_folds <= most_score_folds);
    RowVector<uint8_t> folds(bins_.rows);
    for (uint32_t row = 0; row < bins_.rows; ++row) folds[row] = fold_of(row);
    for (uint32_t column = 0; column < schema.inputs().size(); ++column) {
      const std::vector<uint64_t> words = words_of(schema, column);
      if (words.empty()) continue;
      const WordRows rows(bins_, words);
      for (const size_t output : outputs_) {
        WordScore score = fit_word_score(rows, gradients_[output], folds, cluster_);
        append(
            {.name = fmt::format("score({}{})", schema.columns[column].name, output_name(output)),
             .columns = {column},
             .keys = words,
             .values = std::move(score.weights),
             .scores_words = true},
            coarse_cuts(score.out_of_fold, score_bins), score.out_of_fold);
      }
    }
    keep_telling_words(schema, encoded_gradients(), data_);
  }

 private:
  [[nodiscard]] std::vector<std::span<const Gradient>> encoded_gradients() const {
    std::vector<std::span<const Gradient>> gradients;
    gradients.reserve(outputs_.size());
    for (const size_t output : outputs_) gradients.emplace_back(gradients_[output]);
    return gradients;
  }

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
    const std::vector<std::span<const Gradient>> gradients = encoded_gradients();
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

    bool is_precise = false;
    for (const size_t output : outputs_) {
      is_precise |= add_encoding(
          {fmt::format("effect({}{})", source, output_name(output)), columns, groups.keys}, groups,
          output);
    }
    LookupFeature count{fmt::format("count({})", source), columns, groups.keys};
    RowVector<float> values = fill_counts(groups, is_precise, count);
    if (!stretches_.empty() || unit_folds_.count != 0) values = unrelated_counts(groups);
    append(std::move(count), coarse_cuts(values), values);
  }

  [[nodiscard]] std::string output_name(size_t output) const {
    if (gradients_.size() == 1) return {};
    const Names& classes = problem_.start.schema.classes;
    return classes.empty() ? fmt::format("; {}", (*parameters_.task.quantiles)[output])
                           : "; " + classes[output];
  }

  /// All features share the folds: between them, different folds would single a row's label out.
  [[nodiscard]] uint32_t fold_of(uint32_t row) const {
    if (unit_folds_.count != 0) return unit_folds_.of_row[row] - 1;
    if (!stretches_.empty()) return time_folds_.of_row[row] * encoding_folds / stretches_.size();
    const Targets& targets = data_.targets;
    return key_.below(
        targets.groups.empty() ? targets.shard.rows_before + row : targets.groups[row],
        encoding_folds);
  }

  /// The value of a leaf for each group, shrunk, and then 0 for rows in none. `sums` are those of
  /// the rows that it is learned from.
  [[nodiscard]] std::vector<float> leaf_values(const CategoryGroups& groups, size_t output,
                                               std::span<const GroupSums> sums, double smoothing,
                                               const auto& is_learned_from) const {
    const auto count = static_cast<uint32_t>(groups.keys.size());
    std::vector<double> steps;
    if (first_.needs_refit()) {
      RowVector<uint32_t> leaves = groups.of_row;
      for (uint32_t row = 0; row < bins_.rows; ++row) {
        if (!is_learned_from(row)) leaves[row] = count;
      }
      steps = first_.best_steps(output, leaves, count + 1);
    }
    std::vector<float> values(count + 1);
    for (size_t group = 0; group < count; ++group) {
      GroupSums sum = sums[group];
      if (!steps.empty()) sum.gradient = -steps[group] * sum.hessian;
      constexpr double largest = std::numeric_limits<float>::max();
      const double value = std::clamp(sum.encoding(smoothing), -largest, largest);
      values[group] = static_cast<float>(value) + 0.0F;  // Never -0.
    }
    return values;
  }

  /// Learned from all but the fold `left_out`, if there is such a fold. `by_fold` has each group's
  /// folds in turn.
  [[nodiscard]] std::vector<float> encodings(const CategoryGroups& groups, size_t output,
                                             std::span<const GroupSums> by_fold, double smoothing,
                                             uint32_t left_out) const {
    // Added up afresh: a subtraction would leave a trace of the fold's own labels.
    std::vector<GroupSums> sums(groups.keys.size() + 1);
    for (size_t cell = 0; cell < by_fold.size(); ++cell) {
      if (cell % encoding_folds == left_out) continue;
      sums[cell / encoding_folds].gradient += by_fold[cell].gradient;
      sums[cell / encoding_folds].hessian += by_fold[cell].hessian;
    }
    return leaf_values(groups, output, sums, smoothing,
                       [&](uint32_t row) { return fold_of(row) != left_out; });
  }

  /// Each row's value from the stretches of time before its own, as a later row's will be: ordered
  /// target statistics (Prokhorenkova et al. 2018).
  [[nodiscard]] RowVector<float> earlier_encodings(const CategoryGroups& groups, size_t output,
                                                   double smoothing) const {
    RowVector<float> values(bins_.rows);
    RowVector<uint8_t> is_earlier(bins_.rows);
    std::vector<GroupSums> sums(groups.keys.size() + 1);
    for (const RowVector<uint32_t>& rows : stretches_) {
      const std::vector<float> by_group = leaf_values(
          groups, output, sums, smoothing, [&](uint32_t row) { return is_earlier[row] != 0; });
      cluster_.in_row_order(sums, [&] {
        for (const uint32_t row : rows) {
          values[row] = by_group[groups.of_row[row]];
          sums[groups.of_row[row]].add(gradients_[output][row]);
          is_earlier[row] = 1;
        }
      });
    }
    return values;
  }

  /// Each row's count among the rows that it is encoded from, which have none of its unit or time.
  [[nodiscard]] RowVector<float> unrelated_counts(const CategoryGroups& groups) const {
    RowVector<float> values(bins_.rows);
    const auto fill = [&](std::span<const uint32_t> rows, std::vector<uint32_t> counts,
                          float scale) {
      cluster_.allreduce_counts(counts);
      counts.back() = 0;
      for (const uint32_t row : rows) {
        values[row] = scale * static_cast<float>(counts[groups.of_row[row]]);
      }
    };
    std::vector<uint32_t> counts(groups.keys.size() + 1);
    for (const RowVector<uint32_t>& rows : stretches_) {
      fill(rows, counts, 1);
      for (const uint32_t row : rows) ++counts[groups.of_row[row]];
    }
    const auto folds = static_cast<float>(unit_folds_.count);
    for (uint32_t fold = 1; fold <= unit_folds_.count; ++fold) {
      std::ranges::fill(counts, 0);
      for (const uint32_t row : unit_folds_.training_rows(fold)) ++counts[groups.of_row[row]];
      fill(unit_folds_.held_out_rows(fold), counts, folds / (folds - 1));
    }
    return values;
  }

  /// Returns whether it is precise: whether even one row says more than the prior does.
  bool add_encoding(LookupFeature lookup, const CategoryGroups& groups, size_t output) {
    const std::span<const Gradient> gradients = gradients_[output];
    const std::vector<GroupSums> whole = sum_by_group(groups, gradients);
    const double smoothing = fitted_smoothing(groups, whole, gradients);
    std::vector<GroupSums> by_fold((groups.keys.size() + 1) * encoding_folds);
    cluster_.in_row_order(by_fold, [&] {
      for (uint32_t row = 0; row < bins_.rows; ++row) {
        by_fold[(size_t{groups.of_row[row]} * encoding_folds) + fold_of(row)].add(gradients[row]);
      }
    });
    std::array<std::vector<float>, encoding_folds> outside;
    for (uint32_t fold = 0; fold < encoding_folds; ++fold) {
      outside[fold] = encodings(groups, output, by_fold, smoothing, fold);
    }
    RowVector<float> values(bins_.rows);
    for (uint32_t row = 0; row < bins_.rows; ++row) {
      values[row] = outside[fold_of(row)][groups.of_row[row]];
    }
    if (!stretches_.empty()) values = earlier_encodings(groups, output, smoothing);
    lookup.values = encodings(groups, output, by_fold, smoothing, encoding_folds);
    lookup.values.pop_back();

    // The folds give each value's standard error, by the jackknife (Tukey 1958).
    std::vector<Estimate> estimates(lookup.values.size());
    for (size_t group = 0; group < estimates.size(); ++group) {
      const double value = lookup.values[group];
      double squares = 0;
      for (const auto& fold : outside) squares += (fold[group] - value) * (fold[group] - value);
      estimates[group] = {lookup.values[group],
                          std::sqrt(squares * (encoding_folds - 1) / encoding_folds)};
    }
    const size_t most_bins = std::min<size_t>(most_refinement * *parameters_.tree.max_bins,
                                              std::numeric_limits<Bin>::max());
    append(std::move(lookup),
           refined_cuts(coarse_cuts(values), std::move(estimates), most_bins - 2), values);
    double hessian = 0;
    for (const GroupSums& sums : whole) hessian += sums.hessian;
    return smoothing * data_.targets.all_rows() < hessian / 2;
  }

  /// A training row does not count itself, just as a new row is not counted. But beside a precise
  /// encoding the trees use the count to single categories out, so new rows must get the same one.
  static RowVector<float> fill_counts(const CategoryGroups& groups, bool is_precise,
                                      LookupFeature& lookup) {
    std::vector<uint32_t> counts(groups.keys.size() + 1);
    for (const uint32_t group : groups.of_row) ++counts[group];
    groups.cluster->allreduce_counts(counts);
    counts.back() = 1;
    lookup.values.assign(counts.begin(), counts.end() - 1);
    RowVector<float> values(groups.of_row.size());
    std::ranges::transform(groups.of_row, values.begin(), [&](uint32_t group) {
      return static_cast<float>(counts[group] - (is_precise && counts[group] > 1 ? 0 : 1));
    });
    return values;
  }

  [[nodiscard]] std::vector<float> coarse_cuts(std::span<const float> values,
                                               int most_bins = coarse_bins) const {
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
    const int bins = std::min(most_bins, *parameters_.tree.max_bins);
    return binner_->choose_cuts(sample, bins - 1).front();
  }

  void append(LookupFeature lookup, std::span<const float> cuts, std::span<const float> values) {
    append_feature(bins_, cuts, values);
    problem_.start.lookups.push_back(std::move(lookup));
  }

  const Parameters& parameters_;
  Problem& problem_;
  Dataset& data_;
  BinMatrix& bins_;
  Cluster& cluster_;
  std::unique_ptr<Binner> binner_;
  FirstGradients first_;
  const std::vector<RowVector<Gradient>>& gradients_;
  std::vector<size_t> outputs_;
  RandomKey key_;
  /// The rows of each stretch, if they have times.
  std::vector<RowVector<uint32_t>> stretches_;
  Folds time_folds_;
  Folds unit_folds_;
};

}  // namespace

bool has_many_categories(const Column& column) { return column.categories.size() > few_categories; }

void add_target_encodings(const Parameters& parameters, Problem& problem, Device& device) {
  // An earlier model's encodings may hold the labels of these very rows.
  for (size_t lookup = problem.retired_lookups; lookup < problem.start.lookups.size(); ++lookup) {
    append_feature(problem.training.data.bins, {}, {});
  }
  const Schema& schema = problem.start.schema;
  const bool encodes = *parameters.tree.categories == Categories::target &&
                       std::ranges::any_of(schema.columns, has_many_categories);
  if (encodes || schema.has_words()) {
    StageTimer timer("target encoding");
    Encoder encoder(parameters, problem, device);
    if (encodes) encoder.encode();
    if (schema.has_words()) {
      timer.next("word scores");
      encoder.score_words();
    }
  }
  if (problem.validation) add_lookup_features(problem, problem.validation->data);
}

}  // namespace boostbin
