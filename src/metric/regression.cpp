// Errors of a predicted number.

#include <algorithm>
#include <cmath>
#include <limits>

#include "boostbin/error.hpp"
#include "metric/families.hpp"
#include "objective/objective.hpp"
#include "objective/row_sums.hpp"
#include "task/link.hpp"

namespace boostbin {
namespace {

/// The mean of `loss(label, margin)`.
Measure mean_loss(const Targets& targets, auto loss) {
  return [&targets, loss](Margins margins) {
    return weighted_mean(targets,
                         [&](size_t row) { return loss(targets.labels[row], margins[row]); });
  };
}

/// The mean of `loss(label - prediction)`.
Measure mean_error(const MetricInput& input, auto loss) {
  const Link link = input.traits().link;
  if (link == Link::identity || link == Link::sorted) {
    // Apart, because without the link the loop vectorises.
    return mean_loss(input.targets,
                     [loss](double label, double margin) { return loss(label - margin); });
  }
  return mean_loss(input.targets, [link, loss](double label, double margin) {
    return loss(label - apply_link(link, margin));
  });
}

// Minus the log-likelihoods, without the terms that hold only the label.

constexpr auto poisson_term = [](double label, double margin) {
  return portable_exp(margin) - (label * margin);
};

constexpr auto gamma_term = [](double label, double margin) {
  return (label * portable_exp(-margin)) + margin;
};

auto tweedie_term(double power) {
  return [low = 1 - power, high = 2 - power](double label, double margin) {
    return (portable_exp(high * margin) / high) - (label * portable_exp(low * margin) / low);
  };
}

/// Twice the mean of `loss(label, margin)`, less that of a perfect prediction. The latter is the
/// same in every round, and spares each of them a logarithm.
Measure deviance(const Targets& targets, auto loss) {
  const double perfect = weighted_mean(targets, [&](size_t row) {
    const double label = targets.labels[row];
    return label > 0 ? loss(label, portable_log(label)) : 0;
  });
  return [perfect, mean = mean_loss(targets, loss)](Margins margins) {
    return std::max(2 * (mean(margins) - perfect), 0.0);
  };
}

}  // namespace

Measure bind_mse(const MetricInput& input) {
  return mean_error(input, [](double error) { return error * error; });
}

Measure bind_rmse(const MetricInput& input) {
  return [mean = bind_mse(input)](Margins margins) { return std::sqrt(mean(margins)); };
}

Measure bind_mae(const MetricInput& input) {
  return mean_error(input, [](double error) { return std::abs(error); });
}

Measure bind_mape(const MetricInput& input) {
  return mean_loss(input.targets, [link = input.traits().link](double label, double margin) {
    return std::abs(label - apply_link(link, margin)) /
           std::max(std::abs(label), std::numeric_limits<double>::epsilon());
  });
}

Measure bind_r2(const MetricInput& input) {
  const Targets& targets = input.targets;
  const double centre = refined_mean(targets, [&](size_t row) { return targets.labels[row]; });
  const double variance = weighted_mean(targets, [&](size_t row) {
    return (targets.labels[row] - centre) * (targets.labels[row] - centre);
  });
  return [variance, mean = bind_mse(input)](Margins margins) {
    return variance > 0 ? 1 - (mean(margins) / variance) : std::numeric_limits<double>::quiet_NaN();
  };
}

Measure bind_huber(const MetricInput& input) {
  return mean_error(input, [delta = *input.task.huber_delta](double error) {
    const double held = clamp(error, -delta, delta);
    return held * (error - (held / 2));
  });
}

Measure bind_pinball(const MetricInput& input) {
  return [&targets = input.targets, quantiles = rising_quantiles(input.task)](Margins margins) {
    const double sum = sum_ranges(
        targets.labels.size(), 2048,
        [&](size_t begin, size_t end) {
          std::vector<double> predictions(quantiles.size());
          double part = 0;
          for (size_t row = begin; row < end; ++row) {
            gather_row(margins, row, predictions);
            apply_link(Link::sorted, predictions);
            double loss = 0;
            for (size_t output = 0; output < quantiles.size(); ++output) {
              const double error = targets.labels[row] - predictions[output];
              loss += (quantiles[output] * error) - std::min(error, 0.0);
            }
            part += weight_of(targets, row) * loss;
          }
          return part;
        },
        targets.shard);
    return sum / (total_weight(targets) * static_cast<double>(quantiles.size()));
  };
}

Measure bind_poisson_deviance(const MetricInput& input) {
  return deviance(input.targets, poisson_term);
}

Measure bind_gamma_deviance(const MetricInput& input) {
  if (std::ranges::count(input.targets.labels, 0.0) > 0) {
    throw DataError("the gamma deviance needs labels above 0, and some are 0",
                    "use poisson_deviance, or tweedie_deviance with a power below 2");
  }
  return deviance(input.targets, gamma_term);
}

Measure bind_tweedie_deviance(const MetricInput& input) {
  const double power = *input.task.tweedie_power;
  if (power == 1) return bind_poisson_deviance(input);
  if (power == 2) return bind_gamma_deviance(input);
  return deviance(input.targets, tweedie_term(power));
}

Measure bind_poisson_loss(const MetricInput& input) {
  return mean_loss(input.targets, poisson_term);
}

Measure bind_poisson_nloglik(const MetricInput& input) {
  const Targets& targets = input.targets;
  const double log_factorial = weighted_mean(targets, [&](size_t row) {
    int sign = 0;  // std::lgamma would race on a global one.
    return lgamma_r(targets.labels[row] + 1, &sign);
  });
  return [log_factorial, loss = bind_poisson_loss(input)](Margins margins) {
    return loss(margins) + log_factorial;
  };
}

Measure bind_gamma_loss(const MetricInput& input) { return mean_loss(input.targets, gamma_term); }

Measure bind_tweedie_loss(const MetricInput& input) {
  const double power = *input.task.tweedie_power;
  if (power == 1) return bind_poisson_loss(input);
  if (power == 2) return bind_gamma_loss(input);
  return mean_loss(input.targets, tweedie_term(power));
}

}  // namespace boostbin
