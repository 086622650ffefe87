#include "training/automatic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>
#include <string>

#include "base/log.hpp"
#include "config/settings.hpp"
#include "training/first_gradients.hpp"
#include "training/target_statistics.hpp"
#include "training/trials.hpp"

namespace boostbin {
namespace {

/// Two digits are as good as more, and read better.
double two_digits(double value) {
  const std::string text = fmt::format("{:.1e}", value);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

double hessian_unit(const std::vector<std::vector<Gradient>>& gradients) {
  double size = 0;
  double square = 0;
  double hessian = 0;
  for (const std::vector<Gradient>& output : gradients) {
    for (const auto [first, second] : output) {
      size += std::abs(first);
      square += double{first} * first;
      hessian += second;
    }
  }
  const auto rows = static_cast<double>(gradients[0].size());
  const double count = rows * static_cast<double>(gradients.size());
  const double unevenness = std::min(count * square / (size * size), std::max(rows / 100, 1.0));
  const double unit = unevenness * hessian / count;
  return std::isnormal(unit) ? unit : 1;
}

}  // namespace

void choose_settings(Parameters& parameters, const Problem& problem, Device& device) {
  TreeParameters& tree = parameters.tree;
  const double unit = hessian_unit(first_gradients(parameters.task, problem));
  if (std::ranges::any_of(problem.start.schema.columns, has_many_categories)) {
    tree.categories.suggest(Categories::target);
  }
  parameters.sampling.subsample.suggest(0.8);
  parameters.sampling.colsample_node.suggest(0.4);
  tree.l2.suggest(two_digits(4 * unit));
  tree.min_child_weight.suggest(two_digits(1 * unit));
  if (!tree.max_depth.given()) {
    tree.max_leaves.suggest(32);
    tree.growth.suggest(Growth::leaf);
    tree.max_depth.suggest(0);
  }
  if (Trials::are_possible(problem) && *parameters.boosting.booster == Booster::gbdt) {
    const Trials trials(parameters, problem, {250'000, 1}, device);
    Parameters trial = parameters;
    trial.boosting.rounds = 500;
    const TrialResult result = trials.run(trial);
    log::detail("trial {} {}", result.loss, result.rounds);
    parameters.boosting.learning_rate.suggest(0.04);
    parameters.boosting.rounds.suggest(
        static_cast<int>(1.1 * static_cast<double>(result.rounds) * *trial.boosting.learning_rate /
                         *parameters.boosting.learning_rate));
  }
}

}  // namespace boostbin
