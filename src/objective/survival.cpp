// Proportional hazards (Cox 1972): the loss is minus the logarithm of the partial likelihood.

#include <algorithm>

#include "objective/families.hpp"
#include "objective/risk_sets.hpp"
#include "objective/row_sums.hpp"
#include "runtime/parallel.hpp"

namespace boostbin {
namespace {

class Cox : public Objective {
 public:
  explicit Cox(const Targets& targets) : targets_(targets), sets_(targets) {}

  // The baseline hazard absorbs any constant.
  [[nodiscard]] std::vector<double> intercepts() const override { return {0}; }

  // A row with risk r has the chance p = r / R of each event that it was at risk for, where R is
  // the risk of all such rows. Its gradient is the sum of those chances less its own event, and its
  // hessian the sum of p (1 - p). Two running sums over time serve every row.
  [[nodiscard]] RowVector<Gradient> gradients(std::span<const double> scores) const override {
    const Risks risks = sets_.risks(scores);
    std::vector<Hazard> hazards(sets_.times());
    Hazard so_far;
    for (size_t time = sets_.times(); time-- > 0;) {
      const double step = sets_.events(time) / risks.at_time[time];
      so_far.over_risk += step;
      so_far.over_square += step / risks.at_time[time];
      hazards[time] = so_far;
    }
    RowVector<Gradient> result(scores.size());
    parallel_ranges(scores.size(), 8192, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) {
        const Hazard& hazard = hazards[sets_.time_of(row)];
        const double risk = risks.of_row[row];
        const double expected = risk * hazard.over_risk;
        const double observed = has_event(targets_, row) ? weight_of(targets_, row) : 0;
        const double curvature = std::max(expected - (risk * risk * hazard.over_square), 0.0);
        result[row] = {static_cast<float>(expected - observed), static_cast<float>(curvature)};
      }
    });
    return result;
  }

  // With the baseline hazard held still, events are Poisson counts.
  [[nodiscard]] std::vector<StepCorrection> step_corrections(
      std::span<const double> /*scores*/) const override {
    return {{.high = 1}};
  }

 private:
  /// Sums of events / R and of events / R^2, from the earliest time.
  struct Hazard {
    double over_risk = 0;
    double over_square = 0;
  };

  const Targets& targets_;
  RiskSets sets_;
};

}  // namespace

std::unique_ptr<Objective> make_survival(const TaskParameters& /*task*/, const Targets& targets) {
  return std::make_unique<Cox>(targets);
}

}  // namespace boostbin
