#include "features/word_scores.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "features/category_groups.hpp"
#include "model/lookup.hpp"
#include "runtime/interrupt.hpp"

namespace boostbin {
namespace {

/// The ridge penalty, in hessians of a mean row. A row's vector of words has length 1.
constexpr double ridge_penalty = 2;
constexpr int most_score_steps = 30;
constexpr size_t most_split_words = 400;

/// One number for the fit without each fold, and a last for the fit to all rows. They are solved
/// side by side, so that one pass over the words serves them all.
struct Fits : std::array<double, most_score_folds + 1> {
  void add(const Fits& scale, const Fits& other) {
    for (size_t fit = 0; fit < size(); ++fit) (*this)[fit] += scale[fit] * other[fit];
  }
  void add(const Fits& other) {
    for (size_t fit = 0; fit < size(); ++fit) (*this)[fit] += other[fit];
  }
  static Fits all(double value) {
    Fits fits;
    fits.fill(value);
    return fits;
  }
};

Fits dot_products(std::span<const Fits> first, std::span<const Fits> second) {
  Fits sums{};
  for (size_t word = 0; word < first.size(); ++word) sums.add(first[word], second[word]);
  return sums;
}

Fits ratios(Fits above, const Fits& below) {
  for (size_t fit = 0; fit < above.size(); ++fit) {
    above[fit] = below[fit] > 0 ? above[fit] / below[fit] : 0;
  }
  return above;
}

/// Solves (X'HX + penalty) w = -X'g by conjugate gradients (Hestenes and Stiefel 1952).
class RidgeSolver {
 public:
  RidgeSolver(const WordRows& rows, std::span<const Gradient> gradients,
              std::span<const uint8_t> fold_of_row, Cluster& cluster)
      : rows_(rows),
        gradients_(gradients),
        folds_(fold_of_row),
        cluster_(cluster),
        weights_(rows.vocabulary()) {
    std::vector<GroupSums> total(1);
    cluster.in_row_order(total, [&] {
      for (const Gradient row : gradients) total[0].add(row);
    });
    penalty_ =
        ridge_penalty * total[0].hessian / static_cast<double>(cluster.allreduce_sum(rows.rows()));
    residual_ = sum_by_word([&](size_t row) { return Fits::all(-gradients[row].first); });
    direction_ = residual_;
  }

  /// Returns false once no fit has far to go.
  bool step() {
    std::vector<Fits> image = sum_by_word([&](size_t row) {
      Fits weighted{};
      weighted.add(Fits::all(gradients_[row].second), score(direction_, row));
      return weighted;
    });
    for (size_t word = 0; word < image.size(); ++word)
      image[word].add(Fits::all(penalty_), direction_[word]);
    const Fits before = dot_products(residual_, residual_);
    const Fits length = ratios(before, dot_products(direction_, image));
    Fits back{};
    back.add(Fits::all(-1), length);
    for (size_t word = 0; word < image.size(); ++word) {
      weights_[word].add(length, direction_[word]);
      residual_[word].add(back, image[word]);
    }
    const Fits turn = ratios(dot_products(residual_, residual_), before);
    for (size_t word = 0; word < image.size(); ++word) {
      Fits next = residual_[word];
      next.add(turn, direction_[word]);
      direction_[word] = next;
    }
    // The step's fall in the loss, against all the earlier ones.
    const double gain = length.back() * before.back();
    total_gain_ += gain;
    return gain > 1e-4 * total_gain_;
  }

  [[nodiscard]] WordScore result() const {
    WordScore found{.out_of_fold = RowVector<float>(rows_.rows())};
    for (const Fits& weight : weights_) found.weights.push_back(static_cast<float>(weight.back()));
    for (size_t row = 0; row < rows_.rows(); ++row) {
      found.out_of_fold[row] = static_cast<float>(score(weights_, row)[folds_[row]]) + 0.0F;
    }
    return found;
  }

 private:
  [[nodiscard]] Fits score(std::span<const Fits> weights, size_t row) const {
    Fits sum{};
    for (const uint32_t word : rows_.of(row)) sum.add(weights[word]);
    Fits scaled{};
    scaled.add(Fits::all(word_scale(rows_.of(row).size())), sum);
    return scaled;
  }

  /// X' times `value(row)`, in which each fit leaves out the rows of its fold.
  std::vector<Fits> sum_by_word(const auto& value) const {
    std::vector<Fits> sums(rows_.vocabulary());
    cluster_.in_row_order(sums, [&] {
      for (size_t row = 0; row < rows_.rows(); ++row) {
        Fits term{};
        term.add(Fits::all(word_scale(rows_.of(row).size())), value(row));
        term[folds_[row]] = 0;
        for (const uint32_t word : rows_.of(row)) sums[word].add(term);
      }
    });
    return sums;
  }

  const WordRows& rows_;
  std::span<const Gradient> gradients_;
  std::span<const uint8_t> folds_;
  Cluster& cluster_;
  double penalty_ = 0;
  double total_gain_ = 0;
  std::vector<Fits> weights_;
  std::vector<Fits> residual_;
  std::vector<Fits> direction_;
};

/// For each bin of the matrix, the gain of a leaf of its sparse entries, over all outputs.
std::vector<double> entry_gains(std::span<const std::span<const Gradient>> gradients,
                                const Dataset& data) {
  std::vector<double> gains(data.bins.cuts.total_bins());
  for (const std::span<const Gradient> output : gradients) {
    std::vector<GroupSums> sums(gains.size());
    data.targets.cluster().in_row_order(sums, [&] {
      for (size_t row = 0; row < output.size(); ++row) {
        for (const uint32_t entry : data.bins.sparse.row(row)) sums[entry].add(output[row]);
      }
    });
    for (size_t entry = 0; entry < gains.size(); ++entry) {
      const auto [gradient, hessian] = sums[entry];
      if (hessian > 0) gains[entry] += gradient * gradient / hessian;
    }
  }
  return gains;
}

/// The sparse entry that says that a row has the word.
uint32_t entry_of_word(const BinMatrix& bins, size_t feature) {
  return bins.features()[feature].first + 1;
}

}  // namespace

WordRows::WordRows(const BinMatrix& bins, std::span<const uint64_t> features)
    : vocabulary_(features.size()) {
  const auto none = static_cast<uint32_t>(features.size());
  std::vector<uint32_t> word_of_entry(bins.cuts.total_bins(), none);
  for (uint32_t word = 0; word < none; ++word)
    word_of_entry[entry_of_word(bins, features[word])] = word;
  starts_.reserve(size_t{bins.rows} + 1);
  for (size_t row = 0; row < bins.rows; ++row) {
    for (const uint32_t entry : bins.sparse.row(row)) {
      if (word_of_entry[entry] != none) words_.push_back(word_of_entry[entry]);
    }
    std::ranges::sort(std::span(words_).subspan(starts_.back()));
    starts_.push_back(words_.size());
  }
}

RowVector<float> WordRows::scores(const LookupFeature& score) const {
  RowVector<float> values(rows());
  for (size_t row = 0; row < values.size(); ++row) {
    WordSum sum;
    for (const uint32_t word : of(row)) sum.add(score.values[word]);
    values[row] = sum.score();
  }
  return values;
}

std::vector<uint64_t> words_of(const Schema& schema, uint32_t column) {
  std::vector<uint64_t> features;
  for (size_t feature = schema.first_word(); feature < schema.columns.size(); ++feature) {
    if (schema.columns[feature].derivation->columns.front() == column) features.push_back(feature);
  }
  return features;
}

WordScore fit_word_score(const WordRows& rows, std::span<const Gradient> gradients,
                         std::span<const uint8_t> fold_of_row, Cluster& cluster) {
  RidgeSolver solver(rows, gradients, fold_of_row, cluster);
  for (int step = 0; step < most_score_steps && solver.step(); ++step) throw_if_interrupted();
  return solver.result();
}

void keep_telling_words(const Schema& schema, std::span<const std::span<const Gradient>> gradients,
                        Dataset& data) {
  std::vector<uint32_t> entries;
  for (size_t feature = schema.first_word(); feature < schema.columns.size(); ++feature) {
    entries.push_back(entry_of_word(data.bins, feature));
  }
  if (entries.size() <= most_split_words) return;
  const std::vector<double> gains = entry_gains(gradients, data);
  std::ranges::stable_sort(entries, std::greater(), [&](uint32_t entry) { return gains[entry]; });
  std::vector<bool> is_dropped(gains.size());
  for (const uint32_t entry : std::span(entries).subspan(most_split_words))
    is_dropped[entry] = true;
  data.bins.sparse.renumber(
      [&](uint32_t entry) { return is_dropped[entry] ? SparseRows::dropped : entry; });
}

}  // namespace boostbin
