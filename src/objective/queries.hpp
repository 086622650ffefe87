#pragma once

// What the ranking objective and the ranking metrics share.

#include <cstddef>

#include "data/targets.hpp"
#include "objective/row_order.hpp"

namespace boostbin {

class Queries {
 public:
  /// Throws if there are no groups, or if the rows of a query differ in weight.
  explicit Queries(const Targets& targets);

  [[nodiscard]] size_t size() const { return groups_.size(); }
  [[nodiscard]] RowSpan rows(size_t query) const { return groups_[query]; }
  [[nodiscard]] double weight(size_t query) const { return weights_[query]; }
  /// How many queries make a task for one thread.
  [[nodiscard]] size_t piece() const;

  /// 2^label - 1, over a factor for each query that keeps any label in range. NDCG is a ratio, so
  /// the factor cancels.
  [[nodiscard]] double gain(size_t row) const { return gains_[row]; }
  /// 1 / log2(2 + place), with places counted from 0.
  [[nodiscard]] double discount(size_t place) const { return discounts_[place]; }
  /// For each query, the most discounted gain that its first `depth` places can hold.
  [[nodiscard]] RowVector<double> ideal_gains(size_t depth) const;

 private:
  RowGroups groups_;
  RowVector<double> weights_;
  RowVector<double> gains_;
  RowVector<double> discounts_;
};

}  // namespace boostbin
