#include "boosting/boosting_run.hpp"

#include <algorithm>
#include <atomic>
#include <iterator>
#include <optional>
#include <utility>

#include "boostbin/error.hpp"
#include "boosting/memory_budget.hpp"
#include "boosting/pair_choice.hpp"
#include "features/constraints.hpp"
#include "features/target_encoding.hpp"
#include "objective/weights.hpp"
#include "runtime/interrupt.hpp"
#include "runtime/pager.hpp"
#include "runtime/parallel.hpp"
#include "runtime/stage_timer.hpp"
#include "tree/model_tree.hpp"
#include "tree/refit.hpp"
#include "tree/sharded_rows.hpp"
#include "tree/shared_tree.hpp"
#include "tree/tree_plan.hpp"

namespace boostbin {

void prepare(const Plan& plan, Problem& problem, Device& device) {
  apply_class_weights(plan.task, problem.start.schema.classes, problem.training.data.targets);
  choose_pairs(plan, problem, device);
  require_memory_to_encode(plan, problem);
  add_target_encodings(plan, problem, device);
}

std::vector<Metric> metrics_of(const Plan& plan, const Problem& problem) {
  const Examples& examples = problem.validation ? *problem.validation : problem.training;
  return make_metrics(plan.task, examples.data.targets, problem.start.schema.classes.size());
}

BoostingRun::BoostingRun(const Plan& plan, const Problem& problem, Device& device)
    : plan_(plan),
      problem_(problem),
      bins_(problem.training.data.bins),
      model_(problem.start),
      objective_(
          make_objective(plan.task, problem.training.data.targets, model_.schema.classes.size())),
      losses_(objective_->pointwise_losses()),
      weight_cap_(measure_weights(problem.training.data.targets).cap),
      directions_(monotone_directions(plan.tree, model_)),
      features_(splittable_features(problem.offered_features(), plan.tree, model_),
                bins_.features().size(), plan.sampling, interaction_groups(plan.tree, model_)) {
  const StageTimer timer("lay out");
  if (model_.intercepts.empty()) model_.intercepts = objective_->intercepts();
  if (model_.task().kind == TaskKind::quantiles) {
    model_.quantiles = rising_quantiles(plan.task);
  }
  if (*plan.sampling.row_turns > 1 && (losses_.empty() || is_forest() || shares_trees())) {
    throw UsageError(
        "row_turns: each round needs every row with this objective, booster or class_trees",
        "leave out --row-turns");
  }
  const auto& validation = problem.validation;
  backend_ = device.make_backend(
      {&problem.training.data, validation ? &validation->data : nullptr, model_.outputs()});
  backend_->set_scores(RowSet::training, starting_scores(RowSet::training));
  if (validation) backend_->set_scores(RowSet::validation, starting_scores(RowSet::validation));
  if (shares_trees()) class_sum_scales_ = class_sum_scales(problem.training.data.targets);
  if (is_forest()) {
    update_gradients();
    corrections_ = objective_->step_corrections(backend_->scores(RowSet::training));
    if (objective_->refits_leaves()) forest_scores_ = starting_scores(RowSet::training);
  }
}

std::span<const double> BoostingRun::margins(RowSet rows) {
  const std::span<const double> sums = backend_->scores(rows);
  const size_t grown = (model_.trees.size() - problem_.start.trees.size()) / model_.outputs();
  const size_t planned = *plan_.boosting.rounds;
  if (!is_forest() || grown == 0 || grown == planned) return sums;
  // A forest's trees are scaled for all its rounds, so an unfinished sum falls short of their mean.
  mean_scores_ = starting_scores(rows);
  const double scale = static_cast<double>(planned) / static_cast<double>(grown);
  for (size_t cell = 0; cell < sums.size(); ++cell) {
    mean_scores_[cell] += scale * (sums[cell] - mean_scores_[cell]);
  }
  return mean_scores_;
}

double BoostingRun::evaluate(const Metric& metric, RowSet rows) {
  const StageTimer timer("metrics");
  const std::optional<SummedMeasure>& summed = metric.summed;
  if (is_forest() || !summed || summed->targets != &examples(rows).data.targets) {
    return metric.evaluate(margins(rows));
  }
  expect_arrays(arrays_of_margins(model_.outputs()));
  return summed->of_sum(backend_->sum_loss(rows, summed->loss, *summed->targets));
}

void BoostingRun::keep_margins() {
  if (!is_forest()) return backend_->keep_scores();
  const std::span<const double> means = margins(RowSet::validation);
  kept_means_.assign(means.begin(), means.end());
}

RowVector<double> BoostingRun::take_kept_margins() {
  return is_forest() ? std::exchange(kept_means_, {}) : backend_->take_kept_scores();
}

const Examples& BoostingRun::examples(RowSet rows) const {
  return rows == RowSet::training ? problem_.training : problem_.validation.value();
}

RowVector<double> BoostingRun::starting_scores(RowSet rows) const {
  return examples(rows).starting_margins(model_.intercepts);
}

void BoostingRun::update_gradients() {
  const StageTimer timer("gradients");
  if (*plan_.sampling.row_turns > 1) {
    const Targets& targets = problem_.training.data.targets;
    turn_ = Turn::of_round(model_.rounds(), *plan_.sampling.row_turns, targets.all_rows(),
                           targets.shard.rows_before);
    backend_->start_turn(turn_);
  }
  if (losses_.empty()) {
    backend_->compute_other_gradients(*objective_);
  } else {
    backend_->compute_gradients(losses_);
  }
}

void BoostingRun::step() {
  const RandomKey key = RandomKey(*plan_.boosting.seed).child(model_.rounds());
  std::vector<Tree> trees(model_.outputs());
  if (shares_trees()) {
    trees.front() = grow_shared(key.child(0));
  } else {
    if (!is_forest()) update_gradients();
    grow_outputs(key, trees);
  }
  std::ranges::move(trees, std::back_inserter(model_.trees));
}

void BoostingRun::grow_outputs(RandomKey key, std::span<Tree> trees) {
  const size_t wanted = std::min(free_workers(), trees.size());
  while (companions_.size() + 1 < wanted) {
    std::unique_ptr<Backend> companion = backend_->make_companion();
    if (!companion) break;
    companions_.push_back(std::move(companion));
  }
  std::atomic<size_t> next = 0;
  parallel_for(std::min(wanted, companions_.size() + 1), [&](size_t lane) {
    Backend& backend = lane == 0 ? *backend_ : *companions_[lane - 1];
    for (size_t output = next++; output < trees.size(); output = next++) {
      trees[output] = grow_output(backend, output, key.child(output));
    }
  });
}

std::vector<Tree> BoostingRun::take_round() {
  std::vector<Tree> trees(model_.outputs());
  std::ranges::swap_ranges(trees, std::span(model_.trees).last(trees.size()));
  return trees;
}

Grown BoostingRun::grow(Backend& backend, size_t output, RandomKey key, TreePlan& tree_plan) const {
  const Targets& targets = problem_.training.data.targets;
  std::vector<uint32_t> probe =
      probe_rows(turn_.rows_among(targets.all_rows()), plan_.sampling, key);
  for (uint32_t& row : probe) row = turn_.row_at(row);
  const GradientSummary summary = summarise_all(backend, output, probe, targets, weight_cap_);
  Quantiser quantiser = choose_quantiser(summary, targets.all_rows(), plan_, key);
  quantiser.sampler.draw_from(turn_);
  // One draw of rows may serve several rounds.
  const size_t first = model_.rounds() - (model_.rounds() % *plan_.sampling.subsample_every);
  quantiser.sampler.key =
      RandomKey(*plan_.boosting.seed).child(first).child(output).child(Purpose::row_sample);
  FeatureSampler features = features_;
  tree_plan = {.output = output,
               .quantiser = for_own_rows(quantiser, targets.shard),
               .rules = make_split_rules(summary, quantiser, plan_.tree),
               .features = features.start_tree(key),
               .directions = directions_};
  return grow_tree(backend, tree_plan, plan_.tree, features, key);
}

Tree BoostingRun::grow_shared(RandomKey key) {
  {
    const StageTimer timer("gradients");
    backend_->compute_halves_gradients(draw_halves(model_.outputs(), key));
  }
  TreePlan tree_plan;
  Grown grown = grow(*backend_, 0, key, tree_plan);
  const StageTimer timer("leaves and scores");
  for (GrownNode& node : grown.tree) node.value = 0;
  const ClassSumJob job{number_leaves(grown.tree), losses_.front().parameter, class_sum_scales_};
  Tree tree = to_model_tree(grown, bins_.cuts);
  tree.class_values = fit_class_values(*backend_, grown.tree, job, plan_.tree,
                                       *plan_.boosting.learning_rate * plan_.weight,
                                       problem_.training.data.targets.cluster());
  add_to_scores(*backend_, std::move(grown.tree), tree.class_values);
  return tree;
}

Tree BoostingRun::grow_output(Backend& backend, size_t output, RandomKey key) const {
  TreePlan tree_plan;
  Grown grown = grow(backend, output, key, tree_plan);
  const StageTimer timer("leaves and scores");
  if (objective_->refits_leaves()) {
    refit_by_objective(backend, output, grown);
  } else if (*plan_.sampling.refit_leaves && *plan_.sampling.subsample < 1) {
    adopt_steps(grown,
                steps_of_all_rows(backend, grown.tree, tree_plan.quantiser, plan_.tree,
                                  problem_.training.data.targets),
                directions_, *plan_.tree.max_step);
  }
  if (!corrections_.empty()) correct_steps(corrections_[output], grown.tree);
  const BoostingParameters& boosting = plan_.boosting;
  const double rate = is_forest() ? 1.0 / *boosting.rounds : *boosting.learning_rate;
  for (GrownNode& node : grown.tree) node.value *= rate * plan_.weight;
  Tree tree = to_model_tree(grown, bins_.cuts);
  add_to_scores(backend, std::move(grown.tree), {});
  return tree;
}

/// A member of a blend stores its share of each value, and learns as if it were the whole model.
void BoostingRun::add_to_scores(Backend& backend, GrownTree tree,
                                std::vector<float> class_values) const {
  for (GrownNode& node : tree) node.value /= plan_.weight;
  if (class_values.empty()) return backend.finish_tree(tree);
  for (float& value : class_values) value /= static_cast<float>(plan_.weight);
  number_leaves(tree);
  backend.finish_shared_tree(tree, class_values);
}

void BoostingRun::refit_by_objective(Backend& backend, size_t output, Grown& grown) const {
  std::vector<double> steps(grown.tree.size());
  if (is_forest()) {
    objective_->refit_leaves(output,
                             std::span(forest_scores_).subspan(output * bins_.rows, bins_.rows),
                             backend.leaves(grown.tree), steps);
  } else {
    backend.refit_leaves(*objective_, output, grown.tree, steps);
  }
  adopt_steps(grown, steps, directions_, *plan_.tree.max_step);
}

void BoostingRun::correct_steps(StepCorrection correct, GrownTree& tree) const {
  const double limit = *plan_.tree.max_step > 0 ? *plan_.tree.max_step : infinity;
  for (GrownNode& node : tree) node.value = std::clamp(correct(node.value), -limit, limit);
}

void BoostingRun::replay_round(std::span<const Tree> trees) {
  const bool is_shared = trees.front().is_shared();
  if (is_shared) {
    backend_->compute_halves_gradients(draw_halves(trees.size(), {}));
  } else if (!is_forest()) {
    update_gradients();
  }
  for (size_t output = 0; output < (is_shared ? 1 : trees.size()); ++output) {
    // With no features there is no histogram to build: this only puts the rows at the root.
    const TreePlan tree_plan{.output = output,
                             .quantiser = {.gradient_scale = 0, .hessian_scale = 0},
                             .features = BitField(bins_.features().size())};
    backend_->start_tree(tree_plan, {.may_expand = false});
    add_to_scores(*backend_, to_grown_tree(trees[output], bins_.cuts), trees[output].class_values);
  }
  model_.trees.insert(model_.trees.end(), trees.begin(), trees.end());
}

void BoostingRun::replay(const Model& model) {
  while (model_.rounds() < model.rounds()) {
    throw_if_interrupted();
    replay_round(std::span(model.trees).subspan(model_.trees.size(), model.outputs()));
  }
}

}  // namespace boostbin
