#pragma once

// From a row's margins to its predictions.

#include <algorithm>
#include <cstddef>
#include <span>

#include "base/portable_math.hpp"
#include "boostbin/parameters.hpp"

namespace boostbin {

/// Whether a prediction is e to the margin: a mean, or for Cox a relative risk.
constexpr bool has_log_link(ObjectiveKind kind) {
  return kind == ObjectiveKind::poisson || kind == ObjectiveKind::gamma ||
         kind == ObjectiveKind::tweedie || kind == ObjectiveKind::cox;
}

BOOSTBIN_HOST_DEVICE double sigmoid(double margin) { return 1 / (1 + portable_exp(-margin)); }

/// The prediction of a model that has one output.
inline double apply_link(ObjectiveKind kind, double margin) {
  if (kind == ObjectiveKind::binary) return sigmoid(margin);
  return has_log_link(kind) ? portable_exp(margin) : margin;
}

/// Replaces one row's margins, one for each output, by its predictions.
inline void apply_link(ObjectiveKind kind, std::span<double> row) {
  if (kind == ObjectiveKind::multiclass) {
    const double largest = *std::max_element(row.begin(), row.end());
    double sum = 0;
    for (double& value : row) {
      value = portable_exp(value - largest);
      sum += value;
    }
    for (double& value : row) value /= sum;
  } else if (kind == ObjectiveKind::quantile) {
    // Sorting crossed quantiles never raises their total pinball loss.
    std::sort(row.begin(), row.end());
  } else {
    row[0] = apply_link(kind, row[0]);
  }
}

/// The class that a row's margins favour. A tie goes to the earlier class.
inline size_t likeliest_class(ObjectiveKind kind, std::span<const double> margins) {
  if (kind == ObjectiveKind::binary) return margins[0] > 0 ? 1 : 0;
  return std::max_element(margins.begin(), margins.end()) - margins.begin();
}

}  // namespace boostbin
