// Log loss on two or more classes.

#include <algorithm>
#include <numeric>

#include "base/check.hpp"
#include "boostbin/error.hpp"
#include "objective/centres.hpp"
#include "objective/families.hpp"
#include "objective/pointwise.hpp"
#include "objective/row_sums.hpp"
#include "task/link.hpp"

namespace boostbin {
namespace {

std::vector<double> log_priors(const Targets& targets, size_t classes) {
  std::vector<double> priors = weight_by_class(targets, classes);
  const double total = std::accumulate(priors.begin(), priors.end(), 0.0);
  for (double& prior : priors) prior = portable_log(prior > 0 ? prior / total : least_mean);
  return priors;
}

/// The probabilities that every row has, or none if the rows' scores differ.
std::vector<double> common_chances(Link link, std::span<const double> scores, size_t outputs,
                                   const Targets& targets) {
  const size_t rows = targets.labels.size();
  std::vector<double> chances;
  for (size_t output = 0; output < outputs; ++output) {
    const auto [least, most] = range_of(scores.subspan(output * rows, rows), targets.cluster());
    if (least != most) return {};
    chances.push_back(least);
  }
  apply_link(link, chances);
  return chances;
}

class Binary : public Objective {
 public:
  explicit Binary(const Targets& targets) : targets_(targets) {}

  [[nodiscard]] std::vector<double> intercepts() const override {
    const std::vector<double> priors = log_priors(targets_, 2);
    const double log_odds = priors[1] - priors[0];
    const auto [least, most] = range_of(targets_.offsets, targets_.cluster());
    if (least > most) return {log_odds};
    // At one end of this range every row's margin is below the log odds, and at the other above.
    return {minimise(log_odds - ((least + most) / 2), log_odds - most, log_odds - least,
                     [&](double intercept) { return slope_at(intercept); })};
  }
  [[nodiscard]] std::vector<PointwiseLoss> pointwise_losses() const override {
    return {{LossKind::binary}};
  }

  // From a chance of p, a Newton step of s means that the leaf's rate is p + s p (1 - p).
  [[nodiscard]] std::vector<StepCorrection> step_corrections(
      std::span<const double> scores) const override {
    const auto chances = common_chances(Link::logit, scores, 1, targets_);
    if (chances.empty()) return {};
    return {{.high = 1 - chances[0], .low = -chances[0]}};
  }

 private:
  [[nodiscard]] Slope slope_at(double intercept) const {
    const auto chance = [&](size_t row) { return sigmoid(intercept + targets_.offsets[row]); };
    return {weighted_sum(targets_, [&](size_t row) { return chance(row) - targets_.labels[row]; }),
            weighted_sum(targets_, [&](size_t row) { return chance(row) * (1 - chance(row)); })};
  }

  const Targets& targets_;
};

class Multiclass : public Objective {
 public:
  Multiclass(const Targets& targets, size_t classes) : targets_(targets), classes_(classes) {}

  [[nodiscard]] std::vector<double> intercepts() const override {
    return log_priors(targets_, classes_);
  }

  [[nodiscard]] std::vector<PointwiseLoss> pointwise_losses() const override {
    return std::vector(classes_, PointwiseLoss{LossKind::softmax, hessian_factor()});
  }

  // Each margin becomes the logarithm of its class's frequency in the leaf.
  [[nodiscard]] std::vector<StepCorrection> step_corrections(
      std::span<const double> scores) const override {
    std::vector<StepCorrection> corrections;
    for (const double chance : common_chances(Link::softmax, scores, classes_, targets_)) {
      corrections.push_back({.high = hessian_factor() * (1 - chance)});
    }
    return corrections;
  }

 private:
  // K margins have K - 1 degrees of freedom, so K separate Newton steps would overshoot by this
  // factor (Friedman 2001).
  [[nodiscard]] double hessian_factor() const {
    const auto count = static_cast<double>(classes_);
    return count / std::max(count - 1, 1.0);
  }

  const Targets& targets_;
  size_t classes_;
};

}  // namespace

std::vector<double> weight_by_class(const Targets& targets, size_t classes) {
  std::vector<double> weights(classes);
  targets.cluster().in_row_order(weights, [&] {
    for (size_t row = 0; row < targets.labels.size(); ++row)
      weights[static_cast<size_t>(targets.labels[row])] += weight_of(targets, row);
  });
  return weights;
}

std::unique_ptr<Objective> make_classification(const TaskParameters& task, const Targets& targets,
                                               size_t classes) {
  if (*task.objective == ObjectiveKind::binary) return std::make_unique<Binary>(targets);
  BOOSTBIN_CHECK(*task.objective == ObjectiveKind::multiclass);
  if (targets.cluster().any(!targets.offsets.empty())) {
    throw UsageError("an offset that every class shares has no effect on multiclass",
                     "leave out --offset and --exposure");
  }
  return std::make_unique<Multiclass>(targets, classes);
}

}  // namespace boostbin
