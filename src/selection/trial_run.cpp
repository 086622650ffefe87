#include "selection/trial_run.hpp"

#include <cmath>
#include <utility>

#include "features/target_encoding.hpp"
#include "objective/objective.hpp"

namespace boostbin {
namespace {

Problem ready_to_boost(Problem problem, const Parameters& parameters, Device& device) {
  apply_class_weights(parameters.task, problem.start.schema.classes, problem.training.data.targets);
  add_target_encodings(parameters, problem, device);
  return problem;
}

}  // namespace

TrialRun::Curve::Curve(const Study& study, const Parameters& parameters, uint32_t fold)
    : problem(ready_to_boost(study.problem_of(fold), parameters, study.device())),
      maker(parameters, problem, study.device()),
      metric(study.metrics_of(problem.validation->data.targets).front()) {}

double TrialRun::Curve::value_after(size_t rounds) {
  while (values.size() < rounds) {
    maker.step();
    values.push_back(metric.evaluate(maker.scores(RowSet::validation)));
  }
  return values[rounds - 1];
}

TrialRun::TrialRun(const Study& study, Parameters parameters, bool finds_rounds,
                   std::function<bool()> may_go_on)
    : study_(study),
      parameters_(std::move(parameters)),
      finds_rounds_(finds_rounds),
      may_go_on_(std::move(may_go_on)),
      settings_(parameters_) {}

bool TrialRun::add_fold() {
  if (!may_go_on_()) return false;
  const uint32_t fold = values_.size() + 1;
  values_.emplace_back();
  if (finds_rounds_) {
    curves_.emplace_back(study_, parameters_, fold);
    return follow_curves();
  }
  auto [scored, result] = study_.score(parameters_, fold);
  values_.back() = result.metrics.front().value;
  value_ = mean_of_known(values_);
  settings_ = std::move(scored.parameters);
  return true;
}

/// A model's first rounds do not depend on its later ones, so the value at the best round is
/// exactly what `cv` gives for that many. The older folds grow only if the new one takes it later.
bool TrialRun::follow_curves() {
  value_ = std::nan("");
  int best = 1;
  for (int round = 1; round <= *parameters_.boosting.rounds; ++round) {
    if (!may_go_on_()) return false;
    for (size_t fold = 0; fold < curves_.size(); ++fold) {
      values_[fold] = curves_[fold].value_after(round);
    }
    if (const double mean = mean_of_known(values_); study_.is_better(mean, value_)) {
      value_ = mean;
      best = round;
    }
    if (round >= best + 20 + (best / 5)) break;
  }
  settings_.boosting.rounds.suggest(best);
  return true;
}

}  // namespace boostbin
