// Measures of predicted risk, for times that may be censored.

#include "base/portable_math.hpp"
#include "metric/families.hpp"
#include "objective/risk_sets.hpp"
#include "objective/row_order.hpp"
#include "objective/row_sums.hpp"

namespace boostbin {
namespace {

/// Weights by rank, with sums over the first ranks in logarithmic time (a Fenwick tree).
class RankWeights {
 public:
  explicit RankWeights(size_t ranks) : sums_(ranks + 1) {}

  void add(size_t rank, double weight) {
    for (size_t node = rank + 1; node < sums_.size(); node += node & -node) sums_[node] += weight;
  }
  [[nodiscard]] double below(size_t rank) const {
    double sum = 0;
    for (size_t node = rank; node > 0; node &= node - 1) sum += sums_[node];
    return sum;
  }

 private:
  std::vector<double> sums_;
};

/// Ranks rise with the margin, and equal margins have the same one.
std::vector<uint32_t> margin_ranks(Margins margins) {
  std::vector<uint32_t> ranks(margins.size());
  for_each_tie(margins, falling_order(margins), [&](RowSpan rows, size_t place) {
    for (const uint32_t row : rows) ranks[row] = margins.size() - 1 - place;
  });
  return ranks;
}

/// Harrell's C. Going back in time, each event is compared with the rows known to outlive it: those
/// with a later time, and those censored at its own.
double concordance(const Targets& targets, RowSpan latest_first, Margins margins) {
  const std::vector<uint32_t> ranks = margin_ranks(margins);
  RankWeights survivors(ranks.size());
  double agreeing = 0;
  double comparable = 0;
  for_each_tie(targets.labels, latest_first, [&](RowSpan rows, size_t /*place*/) {
    for (const uint32_t row : rows)
      if (!has_event(targets, row)) survivors.add(ranks[row], weight_of(targets, row));
    const double outliving = survivors.below(ranks.size());
    for (const uint32_t row : rows) {
      if (!has_event(targets, row)) continue;
      const double lower = (survivors.below(ranks[row]) + survivors.below(ranks[row] + 1)) / 2;
      agreeing += weight_of(targets, row) * lower;
      comparable += weight_of(targets, row) * outliving;
    }
    for (const uint32_t row : rows)
      if (has_event(targets, row)) survivors.add(ranks[row], weight_of(targets, row));
  });
  return agreeing / comparable;
}

}  // namespace

Measure bind_cox_loss(const MetricInput& input) {
  return [&targets = input.targets, sets = RiskSets(input.targets)](Margins margins) {
    const Risks risks = sets.risks(margins);
    double loss = weighted_sum(targets, [&](size_t row) {
      return has_event(targets, row) ? risks.top_margin - margins[row] : 0;
    });
    double events = 0;
    for (size_t time = 0; time < sets.times(); ++time) {
      loss += sets.events(time) * portable_log(risks.at_time[time]);
      events += sets.events(time);
    }
    return loss / events;
  };
}

Measure bind_concordance(const MetricInput& input) {
  return [&targets = input.targets, order = falling_order(input.targets.labels)](Margins margins) {
    return concordance(targets, order, margins);
  };
}

}  // namespace boostbin
