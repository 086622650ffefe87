#include "objective/risk_sets.hpp"

#include <algorithm>
#include <numeric>

#include "base/portable_math.hpp"
#include "objective/row_order.hpp"
#include "objective/row_sums.hpp"
#include "runtime/parallel.hpp"

namespace boostbin {

RiskSets::RiskSets(const Targets& targets)
    : targets_(targets), time_of_row_(targets.labels.size()) {
  for_each_tie(targets.labels, falling_order(targets.labels), [&](RowSpan rows, size_t /*place*/) {
    double events = 0;
    for (const uint32_t row : rows) {
      time_of_row_[row] = events_.size();
      if (has_event(targets, row)) events += weight_of(targets, row);
    }
    events_.push_back(events);
  });
}

Risks RiskSets::risks(std::span<const double> margins) const {
  // Even the inverse square of a risk this small is in range.
  constexpr double least_exponent = -200;
  Risks risks{.top_margin = margins.empty() ? 0 : std::ranges::max(margins),
              .of_row = std::vector<double>(margins.size()),
              .at_time = std::vector<double>(times())};
  parallel_ranges(margins.size(), 4096, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      risks.of_row[row] = weight_of(targets_, row) *
                          portable_exp(std::max(margins[row] - risks.top_margin, least_exponent));
    }
  });
  for (size_t row = 0; row < margins.size(); ++row)
    risks.at_time[time_of(row)] += risks.of_row[row];
  std::partial_sum(risks.at_time.begin(), risks.at_time.end(), risks.at_time.begin());
  return risks;
}

}  // namespace boostbin
