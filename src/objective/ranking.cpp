// LambdaMART (Burges 2010). Each pair of a query's rows with different labels has a logistic loss
// on the difference of their scores, weighted by the change in NDCG if the two swapped places.

#include <algorithm>
#include <cmath>

#include "base/portable_math.hpp"
#include "objective/families.hpp"
#include "objective/queries.hpp"
#include "runtime/parallel.hpp"

namespace boostbin {
namespace {

/// A pair counts only if one of its rows is ranked this high, so the cost is linear in the rows.
constexpr size_t ranked_depth = 30;

/// A row at its place in the current ranking.
struct Ranked {
  double score = 0;
  /// e^score, over that of the query's first row.
  double strength = 0;
  /// Over the query's ideal discounted gain.
  double gain = 0;
  double discount = 0;
  double first = 0;
  double second = 0;
};

/// Adds a pair's derivatives to both its rows, and returns the size of its gradient.
double add_pair(Ranked& better, Ranked& worse, bool scores_differ) {
  double stake = (better.gain - worse.gain) * std::abs(better.discount - worse.discount);
  // A close pair is the likeliest to swap, so it is given more say.
  if (scores_differ) stake /= 0.01 + std::abs(better.score - worse.score);
  const double inverse_sum = 1 / (better.strength + worse.strength);
  const double pull = stake * worse.strength * inverse_sum;
  const double curvature = pull * better.strength * inverse_sum;
  better.first -= pull;
  worse.first += pull;
  better.second += curvature;
  worse.second += curvature;
  return pull;
}

/// Adds every pair that counts, and returns the sum of their gradients' sizes over both rows.
double add_pairs(std::span<Ranked> ranking) {
  const bool scores_differ = ranking.front().score != ranking.back().score;
  double total = 0;
  for (size_t upper = 0; upper < std::min(ranked_depth, ranking.size()); ++upper) {
    for (Ranked& lower : ranking.subspan(upper + 1)) {
      if (ranking[upper].gain > lower.gain) total += add_pair(ranking[upper], lower, scores_differ);
      if (ranking[upper].gain < lower.gain) total += add_pair(lower, ranking[upper], scores_differ);
    }
  }
  return 2 * total;
}

class LambdaRank : public Objective {
 public:
  explicit LambdaRank(const Targets& targets)
      : queries_(targets), ideal_gains_(queries_.ideal_gains(ranked_depth)) {}

  // Only differences between scores matter.
  [[nodiscard]] std::vector<double> intercepts() const override { return {0}; }

  [[nodiscard]] RowVector<Gradient> gradients(std::span<const double> scores) const override {
    RowVector<Gradient> result(scores.size());
    parallel_ranges(queries_.size(), queries_.piece(), [&](size_t begin, size_t end) {
      for (size_t query = begin; query < end; ++query)
        if (ideal_gains_[query] > 0) set_gradients(query, scores, result);
    });
    return result;
  }

 private:
  void set_gradients(size_t query, std::span<const double> scores,
                     std::span<Gradient> result) const {
    const RowVector<uint32_t> order = falling_order(scores, queries_.rows(query));
    RowVector<Ranked> ranking(order.size());
    for (size_t place = 0; place < order.size(); ++place) {
      const double score = scores[order[place]];
      ranking[place] = {.score = score,
                        .strength = portable_exp(std::max(score - scores[order[0]], -600.0)),
                        .gain = queries_.gain(order[place]) / ideal_gains_[query],
                        .discount = queries_.discount(place)};
    }
    const double total = add_pairs(ranking);
    if (total == 0) return;
    // A query's say grows only with the logarithm of its total, or long ones would drown the rest.
    const double scale = queries_.weight(query) * portable_log(1 + total) / (ln2 * total);
    for (size_t place = 0; place < order.size(); ++place) {
      result[order[place]] = {static_cast<float>(scale * ranking[place].first),
                              static_cast<float>(scale * ranking[place].second)};
    }
  }

  Queries queries_;
  RowVector<double> ideal_gains_;
};

}  // namespace

std::unique_ptr<Objective> make_ranking(const TaskParameters& /*task*/, const Targets& targets) {
  return std::make_unique<LambdaRank>(targets);
}

}  // namespace boostbin
