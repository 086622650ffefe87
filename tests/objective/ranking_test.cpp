#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "boostbin/error.hpp"
#include "objective/objective.hpp"
#include "objective/problem.hpp"
#include "runtime/parallel.hpp"

namespace boostbin {
namespace {

struct StakedPair {
  size_t better = 0;
  size_t worse = 0;
  double stake = 0;
};

/// NDCG's numerator, cut at `depth`.
double plain_gain(const Problem& problem, const std::vector<size_t>& order, size_t depth) {
  double sum = 0;
  for (size_t place = 0; place < std::min(depth, order.size()); ++place)
    sum += (std::exp2(problem.targets.labels[order[place]]) - 1) / std::log2(place + 2);
  return sum;
}

/// The pairs of a single query, each staked by really swapping its rows.
std::vector<StakedPair> plain_pairs(const Problem& problem) {
  const RowVector<double>& labels = problem.targets.labels;
  const RowVector<double>& scores = problem.margins;
  std::vector<size_t> order(labels.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](size_t row) { return labels[row]; });
  const double ideal = plain_gain(problem, order, 30);
  std::ranges::sort(order, std::greater(), [&](size_t row) { return scores[row]; });
  std::vector<StakedPair> pairs;
  for (size_t a = 0; a < order.size(); ++a) {
    for (size_t b = 0; b < order.size(); ++b) {
      if (labels[order[a]] <= labels[order[b]] || std::min(a, b) >= 30) continue;
      std::vector<size_t> swapped = order;
      std::swap(swapped[a], swapped[b]);
      const double change = plain_gain(problem, swapped, 99) - plain_gain(problem, order, 99);
      const double gap = std::abs(scores[order[a]] - scores[order[b]]);
      pairs.push_back({order[a], order[b], std::abs(change) / ideal / (0.01 + gap)});
    }
  }
  return pairs;
}

RowVector<Gradient> host_gradients(const Problem& problem) {
  return make_objective(problem.task, problem.targets, 0)->gradients(problem.margins);
}

Problem one_query(uint32_t rows) {
  Problem problem = random_problem(ObjectiveKind::lambdarank, rows);
  std::ranges::fill(problem.targets.groups, 3);
  std::ranges::fill(problem.targets.weights, 2);
  return problem;
}

TEST(LambdaRank, DerivativesAreThoseOfThePairLossesAtFixedStakes) {
  const Problem problem = one_query(40);
  const std::vector<StakedPair> pairs = plain_pairs(problem);
  double total = 0;
  for (const auto& [better, worse, stake] : pairs)
    total += 2 * stake / (1 + std::exp(problem.margins[better] - problem.margins[worse]));
  const auto loss_at = [&](size_t row, double shift) {
    RowVector<double> scores = problem.margins;
    scores[row] += shift;
    double sum = 0;
    for (const auto& [better, worse, stake] : pairs)
      sum += stake * std::log1p(std::exp(scores[worse] - scores[better]));
    return 2 * sum * std::log2(1 + total) / total;
  };
  const RowVector<Gradient> gradients = host_gradients(problem);
  for (size_t row = 0; row < 40; ++row) {
    const double up = loss_at(row, 1e-3);
    const double down = loss_at(row, -1e-3);
    EXPECT_NEAR(gradients[row].first, (up - down) / 2e-3, 1e-6);
    EXPECT_NEAR(gradients[row].second, (up - (2 * loss_at(row, 0)) + down) / 1e-6, 1e-6);
  }
}

TEST(LambdaRank, TheOrderOfTheRowsDoesNotMatter) {
  Problem problem = random_problem(ObjectiveKind::lambdarank, 200);
  const RowVector<Gradient> forwards = host_gradients(problem);
  std::ranges::reverse(problem.margins);
  std::ranges::reverse(problem.targets.labels);
  std::ranges::reverse(problem.targets.weights);
  std::ranges::reverse(problem.targets.groups);
  const RowVector<Gradient> backwards = host_gradients(problem);
  for (size_t row = 0; row < 200; ++row) EXPECT_EQ(forwards[row].first, backwards[199 - row].first);
}

TEST(LambdaRank, AHugeQueryWithHugeLabelsPullsItsBestRowsUp) {
  Problem problem = one_query(50000);
  for (double& label : problem.targets.labels) label *= 1000;
  const RowVector<Gradient> gradients = host_gradients(problem);
  for (size_t row = 0; row < gradients.size(); ++row)
    ASSERT_EQ(gradients[row].first < 0, problem.targets.labels[row] == 4000) << row;
}

TEST(LambdaRank, RefusesRowsWithoutQueriesOrWithTheirOwnWeights) {
  Problem problem = one_query(10);
  problem.targets.weights[4] = 1;
  EXPECT_THROW(host_gradients(problem), DataError);
  problem.targets.groups.clear();
  EXPECT_THROW(host_gradients(problem), UsageError);
}

TEST(HostGradients, DoNotDependOnTheThreads) {
  for (const ObjectiveKind kind : {ObjectiveKind::lambdarank, ObjectiveKind::cox}) {
    const Problem problem = random_problem(kind, 20000);
    const RowVector<Gradient> alone = host_gradients(problem);
    RowVector<Gradient> shared;
    with_threads(7, [&] { shared = host_gradients(problem); });
    EXPECT_TRUE(std::ranges::equal(alone, shared, [](Gradient a, Gradient b) {
      return a.first == b.first && a.second == b.second;
    }));
  }
}

}  // namespace
}  // namespace boostbin
