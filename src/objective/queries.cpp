#include "objective/queries.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/portable_math.hpp"
#include "boostbin/error.hpp"
#include "objective/row_sums.hpp"
#include "runtime/parallel.hpp"

namespace boostbin {
namespace {

double query_weight(const Targets& targets, RowSpan rows) {
  for (const uint32_t row : rows) {
    if (weight_of(targets, row) == weight_of(targets, rows.front())) continue;
    throw DataError(fmt::format("rows {} and {} are in one query but have weights {} and {}",
                                targets.shard.rows_before + rows.front() + 1,
                                targets.shard.rows_before + row + 1, targets.weights[rows.front()],
                                targets.weights[row]),
                    "in ranking a weight belongs to a query: give all its rows the same one");
  }
  return weight_of(targets, rows.front());
}

}  // namespace

Queries::Queries(const Targets& targets) : groups_(targets.groups), gains_(targets.labels.size()) {
  if (targets.groups.size() != targets.labels.size()) {
    throw UsageError("ranking needs to know the query of each row",
                     "name its column with --group, or add qid: to a LibSVM file");
  }
  for (size_t query = 0; query < size(); ++query) {
    weights_.push_back(query_weight(targets, rows(query)));
    double top = 0;
    for (const uint32_t row : rows(query)) top = std::max(top, targets.labels[row]);
    const double gain_of_zero = portable_exp(-top * ln2);
    for (const uint32_t row : rows(query))
      gains_[row] = portable_exp((targets.labels[row] - top) * ln2) - gain_of_zero;
    for (size_t place = discounts_.size(); place < rows(query).size(); ++place)
      discounts_.push_back(ln2 / portable_log(static_cast<double>(place + 2)));
  }
}

size_t Queries::piece() const {
  constexpr size_t rows_in_piece = 512;
  return 1 + (rows_in_piece * size() / (gains_.size() + 1));
}

RowVector<double> Queries::ideal_gains(size_t depth) const {
  RowVector<double> ideal(size());
  parallel_ranges(size(), piece(), [&](size_t begin, size_t end) {
    for (size_t query = begin; query < end; ++query) {
      const RowVector<uint32_t> order = falling_order(gains_, rows(query));
      for (size_t place = 0; place < std::min(depth, order.size()); ++place)
        ideal[query] += gain(order[place]) * discount(place);
    }
  });
  return ideal;
}

}  // namespace boostbin
