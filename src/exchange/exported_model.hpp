#pragma once

// A model cut down to what its trees read, and divided into what a format computes and what it is
// given.

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "boostbin/exchange.hpp"
#include "model/model.hpp"

namespace boostbin {

/// The terms are in the order in which their weights are added.
struct ScoredTerms {
  Names terms;
  std::vector<float> weights;
};

/// Every input column is kept, but no derived column, word score or list of edges that is unused.
struct ExportedModel : Model {
  ExportFormat format = ExportFormat::c;
  /// By column. A score is no longer a lookup, but a derived word with no term of its own.
  std::map<uint32_t, ScoredTerms> scores;
  /// The columns that the caller gives: the inputs, and then what the format cannot derive.
  std::vector<uint32_t> given;
  /// The ranked columns that are given as ranks. The rest are given in float64.
  std::set<uint32_t> given_as_ranks;

  /// Whether the format has nothing but trees, so that lookups are given too.
  [[nodiscard]] bool has_only_trees() const {
    return format == ExportFormat::xgboost || format == ExportFormat::lightgbm;
  }
  [[nodiscard]] bool compares_float64(uint32_t feature) const {
    return feature < schema.columns.size() && !schema.columns[feature].edges.empty() &&
           !given_as_ranks.contains(feature);
  }
  /// Whether rounding a row to float32 could change its leaves.
  [[nodiscard]] bool needs_float64() const;
};

ExportedModel exported(Model model, ExportFormat format);

/// For each feature, whether any tree splits on it.
std::vector<bool> split_features(const Model& model);

}  // namespace boostbin
