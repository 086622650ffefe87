// Measures of the order within each query. Tied scores are treated alike, so the order of the rows
// in a file earns nothing. A query with no relevant row scores 1, as it cannot be ranked wrongly.

#include <algorithm>
#include <memory>

#include "boostbin/error.hpp"
#include "metric/families.hpp"
#include "objective/queries.hpp"
#include "objective/row_sums.hpp"

namespace boostbin {
namespace {

std::shared_ptr<const Queries> queries_of(const Targets& targets) {
  if (std::ranges::any_of(targets.labels, [](double label) { return label < 0; }))
    throw DataError("ndcg and map need labels of 0 or more, and some are negative");
  return std::make_shared<const Queries>(targets);
}

/// The weighted mean of `score(query, its rows by falling margin)`.
double mean_over_queries(const Queries& queries, Margins margins, auto&& score) {
  double weight = 0;
  for (size_t query = 0; query < queries.size(); ++query) weight += queries.weight(query);
  const double sum = sum_ranges(queries.size(), queries.piece(), [&](size_t begin, size_t end) {
    double part = 0;
    for (size_t query = begin; query < end; ++query)
      part += queries.weight(query) * score(query, falling_order(margins, queries.rows(query)));
    return part;
  });
  return sum / weight;
}

/// The discounted gain to expect if ties were broken at random.
double discounted_gain(const Queries& queries, Margins margins, RowSpan order, size_t depth) {
  double sum = 0;
  for_each_tie(margins, order, [&](RowSpan rows, size_t first) {
    double gain = 0;
    for (const uint32_t row : rows) gain += queries.gain(row);
    for (size_t place = first; place < std::min(depth, first + rows.size()); ++place)
      sum += queries.discount(place) * gain / static_cast<double>(rows.size());
  });
  return sum;
}

/// Tied rows all take the precision at the end of their tie, and divide its places above `depth`.
double query_precision(const Targets& targets, Margins margins, RowSpan order, size_t depth) {
  size_t relevant = 0;
  double sum = 0;
  for_each_tie(margins, order, [&](RowSpan rows, size_t first) {
    const size_t found =
        std::ranges::count_if(rows, [&](uint32_t row) { return targets.labels[row] > 0; });
    relevant += found;
    if (first >= depth) return;
    const size_t places = std::min(depth - first, rows.size());
    const double precision =
        static_cast<double>(relevant) / static_cast<double>(first + rows.size());
    sum += precision * static_cast<double>(found * places) / static_cast<double>(rows.size());
  });
  return relevant > 0 ? sum / static_cast<double>(std::min(relevant, depth)) : 1;
}

}  // namespace

Measure bind_ndcg(const MetricInput& input) {
  const auto queries = queries_of(input.targets);
  return [queries, depth = input.depth,
          ideal = queries->ideal_gains(input.depth)](Margins margins) {
    return mean_over_queries(*queries, margins, [&](size_t query, RowSpan order) {
      return ideal[query] > 0 ? discounted_gain(*queries, margins, order, depth) / ideal[query] : 1;
    });
  };
}

Measure bind_map(const MetricInput& input) {
  return [&targets = input.targets, queries = queries_of(input.targets),
          depth = input.depth](Margins margins) {
    return mean_over_queries(*queries, margins, [&](size_t /*query*/, RowSpan order) {
      return query_precision(targets, margins, order, depth);
    });
  };
}

}  // namespace boostbin
