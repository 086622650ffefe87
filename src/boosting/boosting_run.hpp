#pragma once

// Gradient boosting (Friedman 2001) with second-order steps (Chen and Guestrin 2016), and random
// forests (Breiman 2001).

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "config/plan.hpp"
#include "features/problem.hpp"
#include "metric/metric.hpp"
#include "model/model.hpp"
#include "objective/objective.hpp"
#include "tree/device.hpp"
#include "tree/feature_sampler.hpp"
#include "tree/grower.hpp"

namespace boostbin {

/// What comes before any boosting: the training rows get their class weights, and then all rows get
/// their pairs and target encodings.
void prepare(const Plan& plan, Problem& problem, Device& device);

/// The plan's metrics, of the validation rows or else of the training rows.
std::vector<Metric> metrics_of(const Plan& plan, const Problem& problem);

/// Adds rounds to a model, one at a time. The caller decides when to stop. Its arguments outlive
/// it.
class BoostingRun {
 public:
  BoostingRun(const Plan& plan, const Problem& problem, Device& device);

  /// Gradients, then a tree for each output or one for all. If it throws, the model is as it was.
  void step();
  /// Adds trees that an earlier run grew on the same problem.
  void replay_round(std::span<const Tree> trees);
  /// The same for all the rounds that `model` has beyond this run's.
  void replay(const Model& model);
  /// Takes the last round's trees out, for a run that wants only margins, or is part of a blend.
  std::vector<Tree> take_round();

  [[nodiscard]] const Model& model() const { return model_; }
  Model finish() && { return std::move(model_); }
  /// The margins of the rounds so far. Valid until the next call.
  std::span<const double> margins(RowSet rows);
  /// Collective. A metric that is bound to `rows`, of those margins. A GPU keeps them to itself if
  /// the metric allows, so this is the call for every round.
  double evaluate(const Metric& metric, RowSet rows = RowSet::validation);
  /// Sets the validation margins aside, as for the best round so far. A GPU keeps them too.
  void keep_margins();
  /// Those last set aside; empty if none were.
  RowVector<double> take_kept_margins();

 private:
  [[nodiscard]] const Examples& examples(RowSet rows) const;
  [[nodiscard]] RowVector<double> starting_scores(RowSet rows) const;
  void update_gradients();
  /// Sets `tree_plan`, which the back end needs until the tree is finished.
  Grown grow(Backend& backend, size_t output, RandomKey key, TreePlan& tree_plan) const;
  Tree grow_output(Backend& backend, size_t output, RandomKey key) const;
  void grow_outputs(RandomKey key, std::span<Tree> trees);
  Tree grow_shared(RandomKey key);
  void add_to_scores(Backend& backend, GrownTree tree, std::vector<float> class_values) const;
  void refit_by_objective(Backend& backend, size_t output, Grown& grown) const;
  void correct_steps(StepCorrection correct, GrownTree& tree) const;
  [[nodiscard]] bool is_forest() const { return *plan_.boosting.booster == Booster::forest; }
  [[nodiscard]] bool shares_trees() const {
    return *plan_.tree.class_trees == ClassTrees::shared &&
           model_.task().kind == TaskKind::multiclass;
  }

  const Plan& plan_;
  const Problem& problem_;
  const BinMatrix& bins_;
  Model model_;
  std::unique_ptr<Objective> objective_;
  std::vector<PointwiseLoss> losses_;
  float weight_cap_;
  std::vector<int8_t> directions_;
  FeatureSampler features_;
  std::unique_ptr<Backend> backend_;
  std::vector<std::unique_ptr<Backend>> companions_;
  Turn turn_;
  SumScales class_sum_scales_;
  /// Every tree of a forest is fitted to these, not to the scores so far.
  RowVector<double> forest_scores_;
  /// Only a forest has these.
  std::vector<StepCorrection> corrections_;
  RowVector<double> mean_scores_;
  RowVector<double> kept_means_;
};

}  // namespace boostbin
