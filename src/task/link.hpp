#pragma once

// From a row's margins to its predictions.

#include <algorithm>
#include <cstddef>
#include <span>

#include "base/portable_math.hpp"
#include "task/traits.hpp"

namespace boostbin {

BOOSTBIN_HOST_DEVICE double sigmoid(double margin) { return 1 / (1 + portable_exp(-margin)); }

/// The prediction of a model that has one output.
inline double apply_link(Link link, double margin) {
  if (link == Link::logit) return sigmoid(margin);
  return link == Link::log ? portable_exp(margin) : margin;
}

/// Replaces one row's margins, one for each output, by its predictions.
inline void apply_link(Link link, std::span<double> row) {
  switch (link) {
    case Link::identity:
    case Link::log:
    case Link::logit:
      for (double& value : row) value = apply_link(link, value);
      break;
    case Link::softmax: {
      const double largest = *std::max_element(row.begin(), row.end());
      double sum = 0;
      for (double& value : row) {
        value = portable_exp(value - largest);
        sum += value;
      }
      for (double& value : row) value /= sum;
      break;
    }
    case Link::sorted:
      // Sorting crossed quantiles never raises their total pinball loss.
      std::sort(row.begin(), row.end());
      break;
  }
}

/// The class that a row's margins favour. A tie goes to the earlier class.
inline size_t likeliest_class(std::span<const double> margins) {
  if (margins.size() == 1) return margins[0] > 0 ? 1 : 0;
  return std::max_element(margins.begin(), margins.end()) - margins.begin();
}

}  // namespace boostbin
