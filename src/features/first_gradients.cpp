#include "features/first_gradients.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "objective/pointwise.hpp"
#include "objective/weights.hpp"
#include "runtime/parallel.hpp"

namespace boostbin {
namespace {

constexpr size_t rows_at_once = 1 << 14;

using OutputGradients = std::vector<RowVector<Gradient>>;

void fill_softmax(std::span<const double> margins, std::span<const double> labels,
                  double hessian_factor, OutputGradients& gradients) {
  const size_t rows = labels.size();
  parallel_ranges(rows, rows_at_once, [&](size_t begin, size_t end) {
    std::vector<float> terms(gradients.size());
    for (size_t row = begin; row < end; ++row) {
      double largest = margins[row];
      for (size_t at = row; at < margins.size(); at += rows)
        largest = std::max(largest, margins[at]);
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
  });
}

void fill_pointwise(std::span<const double> margins, std::span<const double> labels,
                    PointwiseLoss loss, std::span<Gradient> gradients) {
  with_loss_kind(loss.kind, [&]<LossKind Kind>() {
    parallel_ranges(labels.size(), rows_at_once, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) {
        gradients[row] = pointwise_gradient<Kind>(margins[row], labels[row], loss.parameter);
      }
    });
  });
}

OutputGradients gradients_at(const Objective& objective, const Targets& targets,
                             std::span<const double> margins, size_t outputs) {
  expect_arrays(2 * (outputs + 1) * worker_count());
  const size_t rows = targets.labels.size();
  OutputGradients gradients(outputs, RowVector<Gradient>(rows));
  const std::vector<PointwiseLoss> losses = objective.pointwise_losses();
  if (losses.empty()) {
    const RowVector<Gradient> all = objective.gradients(margins);
    for (size_t output = 0; output < outputs; ++output) {
      std::ranges::copy(std::span(all).subspan(output * rows, rows), gradients[output].begin());
    }
    return gradients;
  }
  if (losses[0].kind == LossKind::softmax) {
    fill_softmax(margins, targets.labels, losses[0].parameter, gradients);
  }
  for (size_t output = 0; output < losses.size(); ++output) {
    if (losses[output].kind != LossKind::softmax) {
      fill_pointwise(margins.subspan(output * rows), targets.labels, losses[output],
                     gradients[output]);
    }
    for (size_t row = 0; row < targets.weights.size(); ++row) {
      gradients[output][row] = weighted(gradients[output][row], targets.weights[row]);
    }
  }
  return gradients;
}

}  // namespace

FirstGradients::FirstGradients(const TaskParameters& task, const Problem& problem) {
  const Targets* targets = &problem.training.data.targets;
  if (const WeightScale weights = measure_weights(*targets); weights.has_heavy_rows()) {
    truncated_ = std::make_unique<Targets>(*targets);
    weights.truncate(*truncated_);
    targets = truncated_.get();
  }
  auto objective = make_objective(task, *targets, problem.start.schema.classes.size());
  const std::vector<double> intercepts = objective->intercepts();
  RowVector<double> margins = problem.training.starting_margins(intercepts);
  gradients_ = gradients_at(*objective, *targets, margins, intercepts.size());
  if (!objective->refits_leaves()) return;
  objective_ = std::move(objective);
  margins_ = std::move(margins);
}

std::vector<double> FirstGradients::best_steps(size_t output, std::span<const uint32_t> leaves,
                                               size_t count) const {
  std::vector<double> steps(count);
  objective_->refit_leaves(
      output, std::span(margins_).subspan(output * leaves.size(), leaves.size()), leaves, steps);
  return steps;
}

}  // namespace boostbin
