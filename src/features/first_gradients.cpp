#include "features/first_gradients.hpp"

#include <algorithm>
#include <span>

#include "objective/objective.hpp"
#include "objective/pointwise.hpp"

namespace boostbin {
namespace {

using OutputGradients = std::vector<RowVector<Gradient>>;

void fill_softmax(std::span<const double> margins, std::span<const double> labels,
                  double hessian_factor, OutputGradients& gradients) {
  const size_t rows = labels.size();
  std::vector<float> terms(gradients.size());
  for (size_t row = 0; row < rows; ++row) {
    double largest = margins[row];
    for (size_t at = row; at < margins.size(); at += rows) largest = std::max(largest, margins[at]);
    float sum = 0;
    for (size_t output = 0; output < terms.size(); ++output) {
      terms[output] = softmax_term(margins[(output * rows) + row], largest);
      sum += terms[output];
    }
    for (size_t output = 0; output < terms.size(); ++output) {
      const bool is_label = static_cast<size_t>(labels[row]) == output;
      gradients[output][row] = softmax_gradient(terms[output], sum, is_label, hessian_factor);
    }
  }
}

void fill_pointwise(std::span<const double> margins, std::span<const double> labels,
                    PointwiseLoss loss, std::span<Gradient> gradients) {
  with_loss_kind(loss.kind, [&]<LossKind Kind>() {
    for (size_t row = 0; row < labels.size(); ++row) {
      gradients[row] = pointwise_gradient<Kind>(margins[row], labels[row], loss.parameter);
    }
  });
}

}  // namespace

OutputGradients first_gradients(const TaskParameters& task, const Problem& problem) {
  const Targets& targets = problem.training.data.targets;
  const auto objective = make_objective(task, targets, problem.start.schema.classes.size());
  const RowVector<double> margins = problem.training.starting_margins(objective->intercepts());
  const std::vector<PointwiseLoss> losses = objective->pointwise_losses();
  if (losses.empty()) return {objective->gradients(margins)};

  expect_arrays(2 * (losses.size() + 1));
  const size_t rows = targets.labels.size();
  OutputGradients gradients(losses.size(), RowVector<Gradient>(rows));
  if (losses[0].kind == LossKind::softmax) {
    fill_softmax(margins, targets.labels, losses[0].parameter, gradients);
  }
  for (size_t output = 0; output < losses.size(); ++output) {
    if (losses[output].kind != LossKind::softmax) {
      fill_pointwise(std::span(margins).subspan(output * rows), targets.labels, losses[output],
                     gradients[output]);
    }
    for (size_t row = 0; row < targets.weights.size(); ++row) {
      gradients[output][row] = weighted(gradients[output][row], targets.weights[row]);
    }
  }
  return gradients;
}

}  // namespace boostbin
