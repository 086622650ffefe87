#pragma once

// A linear model of all the words of a text column, as a feature for the trees (stacking, Wolpert
// 1992). A text's meaning is spread thinly over thousands of words, and a tree can ask about only a
// few. The model is a ridge regression (Hoerl and Kennard 1970) on the first gradients, so it is
// the Newton step of any objective. As with target encoding, a training row gets the score that the
// other folds show.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "binning/bin_matrix.hpp"
#include "model/model.hpp"
#include "objective/gradient.hpp"

namespace boostbin {

/// The words of one text column in each row of a matrix.
class WordRows {
 public:
  /// `features` are the column's words, rising.
  WordRows(const BinMatrix& bins, std::span<const uint64_t> features);

  [[nodiscard]] size_t rows() const { return starts_.size() - 1; }
  [[nodiscard]] size_t vocabulary() const { return vocabulary_; }
  /// Places among the features, rising.
  [[nodiscard]] std::span<const uint32_t> of(size_t row) const {
    return std::span(words_).subspan(starts_[row], starts_[row + 1] - starts_[row]);
  }
  /// What the predictor would give each row.
  [[nodiscard]] RowVector<float> scores(const LookupFeature& score) const;

 private:
  size_t vocabulary_;
  RowVector<uint64_t> starts_{0};
  RowVector<uint32_t> words_;
};

/// The features that are words of `column`, rising.
std::vector<uint64_t> words_of(const Schema& schema, uint32_t column);

struct WordScore {
  /// For each word, fitted to all the rows.
  std::vector<float> weights;
  /// For each row, by weights that were fitted without its fold.
  RowVector<float> out_of_fold;
};

/// Collective. `fold_of_row` counts from 0, up to `most_score_folds`.
WordScore fit_word_score(const WordRows& rows, std::span<const Gradient> gradients,
                         std::span<const uint8_t> fold_of_row, Cluster& cluster);

constexpr size_t most_score_folds = 7;

/// Collective. Leaves in the matrix only the words that say most about the label by themselves.
/// Every further word costs time in each node, and the scores have had the good of the rest.
void keep_telling_words(const Schema& schema, std::span<const std::span<const Gradient>> gradients,
                        Dataset& data);

}  // namespace boostbin
