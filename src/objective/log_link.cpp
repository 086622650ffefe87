// Counts and amounts whose variance is a power of their mean, and whose mean is e to the margin:
// the Tweedie family (Jørgensen 1987), with Poisson at power 1 and gamma at 2.

#include "base/check.hpp"
#include "objective/families.hpp"
#include "objective/pointwise.hpp"
#include "objective/row_sums.hpp"

namespace boostbin {
namespace {

class LogLink : public Objective {
 public:
  LogLink(const Targets& targets, double power) : targets_(targets), power_(power) {}

  // The gradients add up to zero where e^b = sum(y e^((1-p) o)) / sum(e^((2-p) o)). Centring the
  // offsets o keeps those powers in range.
  [[nodiscard]] std::vector<double> intercepts() const override {
    const double centre =
        weighted_mean(targets_, [&](size_t row) { return offset_of(targets_, row); });
    const auto scale = [&](size_t row, double exponent) {
      return portable_exp(exponent * (offset_of(targets_, row) - centre));
    };
    const double observed = weighted_sum(
        targets_, [&](size_t row) { return targets_.labels[row] * scale(row, 1 - power_); });
    const double expected =
        weighted_sum(targets_, [&](size_t row) { return scale(row, 2 - power_); });
    return {portable_log(observed > 0 ? observed / expected : least_mean) - centre};
  }

  [[nodiscard]] std::vector<PointwiseLoss> pointwise_losses() const override {
    if (power_ == 1) return {{LossKind::poisson}};
    if (power_ == 2) return {{LossKind::gamma}};
    return {{LossKind::tweedie, power_}};
  }

  // A leaf whose labels are r times its predictions has the Newton step
  // (r - 1) / (2 - p + (p - 1) r). This solves that for ln r.
  [[nodiscard]] std::vector<StepCorrection> step_corrections(
      std::span<const double> /*scores*/) const override {
    return {{.high = 2 - power_, .low = 1 - power_}};
  }

 private:
  const Targets& targets_;
  double power_;
};

}  // namespace

std::unique_ptr<Objective> make_log_link(const TaskParameters& task, const Targets& targets) {
  if (*task.objective == ObjectiveKind::poisson) return std::make_unique<LogLink>(targets, 1);
  if (*task.objective == ObjectiveKind::gamma) return std::make_unique<LogLink>(targets, 2);
  BOOSTBIN_CHECK(*task.objective == ObjectiveKind::tweedie);
  return std::make_unique<LogLink>(targets, *task.tweedie_power);
}

}  // namespace boostbin
