#pragma once

// Rows grouped by their categories in one column or two, and what a group says about the label.

#include <cstdint>
#include <span>
#include <vector>

#include "binning/bin_matrix.hpp"
#include "objective/gradient.hpp"

namespace boostbin {

struct CategoryGroups {
  /// Each group's key, as in `LookupFeature`. Rising.
  std::vector<uint64_t> keys;
  /// `keys.size()` for a row in no group: where a column has more categories than bins, the rarest
  /// cannot be told from missing values, so neither is encoded.
  RowVector<uint32_t> of_row;
  /// The ranks have the same groups, and every function of them is collective.
  Cluster* cluster = &lone_process();
};

CategoryGroups group_by_categories(const Dataset& data, std::span<const uint32_t> columns);

struct GroupSums {
  double gradient = 0;
  double hessian = 0;

  void add(Gradient row) {
    gradient += row.first;
    hessian += row.second;
  }
  /// The value of a leaf that held these rows, shrunk as if it also held `smoothing` of hessian
  /// with no gradient. For squared error, that is the smoothed mean label less the overall mean.
  [[nodiscard]] double encoding(double smoothing) const {
    return hessian > 0 ? -gradient / (hessian + smoothing) : 0;
  }
};

/// One for each group, and then an empty one for the rows in none.
std::vector<GroupSums> sum_by_group(const CategoryGroups& groups,
                                    std::span<const Gradient> gradients);

/// The smoothing that suits these groups, by empirical Bayes (Efron and Morris 1975): the less
/// their effects differ by more than chance, the more they are shrunk.
double fitted_smoothing(const CategoryGroups& groups, std::span<const GroupSums> sums,
                        std::span<const Gradient> gradients);

}  // namespace boostbin
