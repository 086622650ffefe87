#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "boostbin/parameters.hpp"
#include "features/problem.hpp"
#include "model/model.hpp"
#include "objective/objective.hpp"
#include "tree/device.hpp"
#include "tree/feature_sampler.hpp"
#include "tree/grower.hpp"

namespace boostbin {

/// Adds rounds to a model, one at a time. Its arguments outlive it.
class BoostingRun {
 public:
  BoostingRun(const Parameters& parameters, const Problem& problem, Device& device);

  /// Gradients, then a tree for each output. If it throws, the model is as it was.
  void step();
  /// Adds trees that an earlier run grew on the same problem.
  void replay_round(std::span<const Tree> trees);
  /// Empties the last round's trees, for a run that wants only scores.
  void forget_round();

  [[nodiscard]] const Model& model() const { return model_; }
  Model take_model() && { return std::move(model_); }
  /// The margins of the rounds so far. Valid until the next call.
  std::span<const double> scores(RowSet rows);

 private:
  [[nodiscard]] RowVector<double> starting_scores(RowSet rows) const;
  void update_gradients();
  Tree grow_output(size_t output, RandomKey key);
  void refit_leaves(size_t output, Grown& grown);
  void correct_steps(StepCorrection correct, GrownTree& tree) const;
  [[nodiscard]] bool is_forest() const { return *parameters_.boosting.booster == Booster::forest; }

  const Parameters& parameters_;
  const Problem& problem_;
  const BinMatrix& bins_;
  Model model_;
  std::unique_ptr<Objective> objective_;
  std::vector<PointwiseLoss> losses_;
  std::vector<int8_t> directions_;
  FeatureSampler features_;
  std::unique_ptr<Backend> backend_;
  TreePlan plan_;
  /// Every tree of a forest is fitted to these, not to the scores so far.
  RowVector<double> forest_scores_;
  /// Only a forest has these.
  std::vector<StepCorrection> corrections_;
  RowVector<double> mean_scores_;
};

}  // namespace boostbin
