// Each objective against its loss, written out here as a textbook gives it.

#include "objective/objective.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "objective/pointwise.hpp"
#include "objective/problem.hpp"

namespace boostbin {
namespace {

double plain_row_loss(const Problem& problem, const RowVector<double>& margins, size_t row) {
  const size_t rows = problem.targets.labels.size();
  const double label = problem.targets.labels[row];
  const double margin = margins[row];
  const double error = std::abs(label - margin);
  const double mean = std::exp(margin);
  double sum = 0;
  switch (*problem.task.objective) {
    case ObjectiveKind::squared:
      return error * error / 2;
    case ObjectiveKind::absolute:
      return error;
    case ObjectiveKind::huber:
      return error < 1.5 ? error * error / 2 : 1.5 * (error - 0.75);
    case ObjectiveKind::quantile:
      for (size_t output = 0; output < 2; ++output) {
        const double level = (*problem.task.quantiles)[output];
        const double residual = label - margins[(output * rows) + row];
        sum += residual > 0 ? level * residual : (level - 1) * residual;
      }
      return sum;
    case ObjectiveKind::poisson:
      return mean - (label * margin);
    case ObjectiveKind::gamma:
      return (label / mean) + margin;
    case ObjectiveKind::tweedie:
      return (std::pow(mean, 0.7) / 0.7) + (label * std::pow(mean, -0.3) / 0.3);
    case ObjectiveKind::binary:
      return std::log1p(mean) - (label * margin);
    case ObjectiveKind::multiclass:
      for (size_t output = 0; output < 3; ++output) sum += std::exp(margins[(output * rows) + row]);
      return std::log(sum) - margins[(static_cast<size_t>(label) * rows) + row];
    default:
      for (size_t other = 0; other < rows; ++other) {
        if (problem.targets.labels[other] >= label)
          sum += problem.targets.weights[other] * std::exp(margins[other]);
      }
      return problem.targets.events[row] * (std::log(sum) - margin);
  }
}

double plain_loss(const Problem& problem, const RowVector<double>& margins) {
  double sum = 0;
  for (size_t row = 0; row < problem.targets.labels.size(); ++row)
    sum += problem.targets.weights[row] * plain_row_loss(problem, margins, row);
  return sum;
}

/// What a back end would compute.
RowVector<Gradient> all_gradients(const Problem& problem) {
  const auto objective = make_objective(problem.task, problem.targets, problem.classes);
  const std::vector<PointwiseLoss> losses = objective->pointwise_losses();
  if (losses.empty()) return objective->gradients(problem.margins);
  const size_t rows = problem.targets.labels.size();
  RowVector<Gradient> gradients;
  for (size_t cell = 0; cell < problem.margins.size(); ++cell) {
    const size_t row = cell % rows;
    const size_t output = cell / rows;
    const double label = problem.targets.labels[row];
    float sum = 0;
    for (size_t other = row; other < problem.margins.size(); other += rows)
      sum += softmax_term(problem.margins[other], 3);
    Gradient gradient =
        softmax_gradient(softmax_term(problem.margins[cell], 3), sum,
                         label == static_cast<double>(output), losses[output].parameter);
    with_loss_kind(losses[output].kind, [&]<LossKind Kind>() {
      gradient = pointwise_gradient<Kind>(problem.margins[cell], label, losses[output].parameter);
    });
    gradients.push_back(weighted(gradient, problem.targets.weights[row]));
  }
  return gradients;
}

RowVector<double> constant_margins(const Problem& problem, const std::vector<double>& constants) {
  RowVector<double> margins;
  for (const double constant : constants) {
    for (size_t row = 0; row < problem.targets.labels.size(); ++row)
      margins.push_back(constant + (problem.classes == 3 ? 0 : problem.targets.offsets[row]));
  }
  return margins;
}

TEST(Objective, DerivativesMatchFiniteDifferences) {
  for (const ObjectiveKind kind : every_objective) {
    if (kind == ObjectiveKind::lambdarank) continue;
    SCOPED_TRACE(static_cast<int>(kind));
    const Problem problem = random_problem(kind, 30);
    const bool refits =
        make_objective(problem.task, problem.targets, problem.classes)->refits_leaves();
    const RowVector<Gradient> gradients = all_gradients(problem);
    for (size_t cell = 0; cell < gradients.size(); ++cell) {
      constexpr double step = 5e-4;
      const auto loss_at = [&](double shift) {
        RowVector<double> margins = problem.margins;
        margins[cell] += shift;
        return plain_loss(problem, margins);
      };
      const double first = (loss_at(step) - loss_at(-step)) / (2 * step);
      double second = (loss_at(step) - (2 * loss_at(0)) + loss_at(-step)) / (step * step);
      if (kind == ObjectiveKind::multiclass) second *= 3.0 / 2;
      if (refits) {
        // Smoothed, so they have the derivative's sign and approach its size from below.
        second = problem.targets.weights[cell % 30];
        const double residual = std::abs(problem.margins[cell] - problem.targets.labels[cell % 30]);
        EXPECT_LT(gradients[cell].first / first, 1 + 1e-5);
        EXPECT_GT(gradients[cell].first / first, residual / (residual + 1));
      } else {
        EXPECT_NEAR(gradients[cell].first, first, 1e-5 * (1 + std::abs(first)));
      }
      EXPECT_NEAR(gradients[cell].second, second, 1e-5 * (1 + second));
    }
  }
}

TEST(Objective, NoNearbyConstantBeatsTheIntercept) {
  for (const ObjectiveKind kind : every_objective) {
    if (kind == ObjectiveKind::lambdarank || kind == ObjectiveKind::cox) continue;
    const Problem problem = random_problem(kind, 201);
    const std::vector<double> intercepts =
        make_objective(problem.task, problem.targets, problem.classes)->intercepts();
    const double best = plain_loss(problem, constant_margins(problem, intercepts));
    for (size_t output = 0; output < intercepts.size(); ++output) {
      for (const double shift : {-1e-5, 1e-5}) {
        std::vector<double> moved = intercepts;
        moved[output] += shift;
        EXPECT_GT(plain_loss(problem, constant_margins(problem, moved)), best)
            << "objective " << static_cast<int>(kind) << ", output " << output;
      }
    }
  }
}

TEST(Objective, InterceptsUndoHugeOffsets) {
  for (const ObjectiveKind kind : {ObjectiveKind::binary, ObjectiveKind::poisson}) {
    Problem problem = random_problem(kind, 50);
    const auto objective = make_objective(problem.task, problem.targets, problem.classes);
    const double before = objective->intercepts()[0];
    for (double& offset : problem.targets.offsets) offset += 1000;
    EXPECT_NEAR(objective->intercepts()[0], before - 1000, 1e-8);
  }
}

TEST(Objective, NoNearbyStepBeatsARefittedLeaf) {
  for (const ObjectiveKind kind :
       {ObjectiveKind::absolute, ObjectiveKind::huber, ObjectiveKind::quantile}) {
    const Problem problem = random_problem(kind, 100);
    const size_t output = kind == ObjectiveKind::quantile ? 1 : 0;
    std::vector<uint32_t> leaves(100);
    for (uint32_t row = 0; row < 100; ++row) leaves[row] = row == 7 ? 4 : 1 + (row % 2);
    std::vector<double> steps(6, 99);
    make_objective(problem.task, problem.targets, 0)
        ->refit_leaves(output, std::span(problem.margins).subspan(output * 100), leaves, steps);
    const auto loss_at = [&](uint32_t leaf, double step) {
      RowVector<double> margins = problem.margins;
      for (size_t row = 0; row < 100; ++row)
        if (leaves[row] == leaf) margins[(output * 100) + row] += step;
      return plain_loss(problem, margins);
    };
    for (const uint32_t leaf : {1, 2, 4}) {
      EXPECT_GT(loss_at(leaf, steps[leaf] - 1e-5), loss_at(leaf, steps[leaf]));
      EXPECT_GT(loss_at(leaf, steps[leaf] + 1e-5), loss_at(leaf, steps[leaf]));
    }
    for (const uint32_t unused : {0, 3, 5}) EXPECT_EQ(steps[unused], 99);
  }
}

TEST(Objective, ConstantLabelsGiveAFiniteConstantThatNeedsNoStep) {
  for (const ObjectiveKind kind : every_objective) {
    for (const double label : {0.0, 1.0}) {
      if (kind == ObjectiveKind::gamma && label == 0) continue;
      SCOPED_TRACE(static_cast<int>(kind));
      Problem problem = random_problem(kind, 20);
      std::ranges::fill(problem.targets.labels, label);
      std::ranges::fill(problem.targets.offsets, 0);
      std::ranges::fill(problem.targets.events, label);
      const std::vector<double> intercepts =
          make_objective(problem.task, problem.targets, problem.classes)->intercepts();
      for (const double intercept : intercepts) EXPECT_TRUE(std::isfinite(intercept));
      problem.margins = constant_margins(problem, intercepts);
      for (const Gradient gradient : all_gradients(problem)) EXPECT_NEAR(gradient.first, 0, 1e-6);
    }
  }
}

TEST(Objective, WildMarginsGiveFiniteGradients) {
  for (const ObjectiveKind kind : every_objective) {
    Problem problem = random_problem(kind, 40);
    for (double& margin : problem.margins) margin *= 1000;
    for (const Gradient gradient : all_gradients(problem)) {
      ASSERT_TRUE(std::isfinite(gradient.first)) << static_cast<int>(kind);
      ASSERT_TRUE(std::isfinite(gradient.second) && gradient.second >= 0) << static_cast<int>(kind);
    }
  }
}

}  // namespace
}  // namespace boostbin
