#include "training/other_rules.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <vector>

#include "boosting/early_stopping.hpp"
#include "features/lookup_features.hpp"
#include "runtime/log.hpp"

namespace boostbin {
namespace {

/// For each feature of the model, rising.
std::vector<std::vector<float>> thresholds_of(const Model& model) {
  const std::vector<Column>& columns = model.schema.columns;
  std::vector<std::set<float>> edges(columns.size() + model.lookups.size());
  for (const Tree& tree : model.trees) {
    for (const Node& node : tree) {
      // An infinite threshold parts only the missing values from the rest.
      if (!node.is_leaf() && std::isfinite(node.threshold))
        edges[node.feature].insert(node.threshold);
    }
  }
  std::vector<std::vector<float>> thresholds;
  thresholds.reserve(edges.size());
  for (const std::set<float>& own : edges) thresholds.emplace_back(own.begin(), own.end());
  return thresholds;
}

void add_saved_lookups(const Model& saved, Problem& problem) {
  Problem described{.start = {.lookups = saved.lookups}};
  CutMatrix& cuts = described.training.data.bins.cuts;
  cuts = problem.training.data.bins.cuts;
  const std::vector<std::vector<float>> thresholds = thresholds_of(saved);
  for (const auto& own : std::span(thresholds).last(saved.lookups.size())) cuts.add_numeric(own);
  add_lookup_features(described, problem.training.data);
  problem.start.lookups = saved.lookups;
  problem.retired_lookups = saved.lookups.size();
}

bool are_near(double first, double second, double tolerance) {
  return std::abs(first - second) <=
         tolerance * std::max({std::abs(first), std::abs(second), 1e-3});
}

/// The labels and weights show in the intercepts, and in the hessian at the root of the first tree.
bool starts_alike(const Model& saved, const Plan& plan, const Problem& problem, Device& device) {
  BoostingRun run(plan, problem, device);
  const auto agree = [](double first, double second) { return are_near(first, second, 1e-6); };
  if (!std::ranges::equal(run.model().intercepts, saved.intercepts, agree)) return false;
  const size_t first = problem.start.trees.size();
  if (saved.trees.size() == first || *plan.sampling.subsample < 1 || saved.task().sorts_rows)
    return true;
  run.step();
  return are_near(run.model().trees[first].front().cover, saved.trees[first].front().cover, 0.01);
}

/// The features show in this: trees do not raise the loss of the rows that they were grown on.
bool trees_fit(const Model& saved, Plan plan, const Problem& problem, Device& device) {
  plan.task.metric = Names();
  const Metric metric =
      make_metrics(plan.task, problem.training.data.targets, saved.schema.classes.size()).front();
  BoostingRun run(plan, problem, device);
  const auto loss = [&] { return as_loss(metric, metric.evaluate(run.margins(RowSet::training))); };
  const double before = loss();
  run.replay(saved);
  return !(loss() > before + (1e-3 * std::abs(before)));
}

}  // namespace

CutMatrix with_thresholds(const CutMatrix& cuts, const Model& saved) {
  std::vector<std::vector<float>> thresholds = thresholds_of(saved);
  thresholds.resize(cuts.features().size());
  return cuts.refined(thresholds);
}

void prepare_to_resume(const Checkpoint& saved, const Plan& plan, Problem& problem,
                       Device& device) {
  // A bin cache cannot be cut again, so it must be the one that the trees were grown on.
  const CutMatrix& cuts = problem.training.data.bins.cuts;
  check_same_run(saved, plan, problem.start,
                 with_thresholds(cuts, saved.model).total_bins() == cuts.total_bins());
  add_saved_lookups(saved.model, problem);
  prepare(plan, problem, device);
  check_same_run(saved, plan, problem.start,
                 starts_alike(saved.model, plan, problem, device) &&
                     trees_fit(saved.model, plan, problem, device));
  log::info("another release made {}: its trees are kept, and the rest are grown as this one would",
            *plan.boosting.checkpoint);
}

}  // namespace boostbin
