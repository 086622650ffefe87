#include "objective/objective.hpp"

#include <algorithm>

#include "base/portable_math.hpp"
#include "boostbin/error.hpp"
#include "objective/families.hpp"
#include "task/traits.hpp"

namespace boostbin {

double StepCorrection::operator()(double newton_step) const {
  // Without `l2`, a leaf of one class or of no events would have an infinite step.
  constexpr double least_factor = 1e-3;
  return portable_log(std::max(1 + (high * newton_step), least_factor) /
                      std::max(1 + (low * newton_step), least_factor));
}

std::vector<double> rising_quantiles(const TaskParameters& task) {
  std::vector<double> quantiles = *task.quantiles;
  std::ranges::sort(quantiles);
  return quantiles;
}

std::unique_ptr<Objective> make_objective(const TaskParameters& task, const Targets& targets,
                                          size_t classes) {
  if (targets.all_rows() == 0) throw DataError("there are no rows to train on");
  const TaskTraits& traits = traits_of(*task.objective);
  switch (traits.kind) {
    case TaskKind::regression:
    case TaskKind::quantiles:
      return (traits.link == Link::log ? make_log_link : make_regression)(task, targets);
    case TaskKind::binary:
    case TaskKind::multiclass:
      return make_classification(task, targets, classes);
    case TaskKind::ranking:
      return make_ranking(task, targets);
    case TaskKind::survival:
      return make_survival(task, targets);
  }
  __builtin_unreachable();
}

// Under a log link, a leaf whose labels are r times its predictions has a Newton step of up to
// r - 1, where ln r is right. Steps of 2 still arrive quickly, and overshoot by less than 1.
double default_max_step(ObjectiveKind kind) { return traits_of(kind).link == Link::log ? 2 : 0; }

}  // namespace boostbin
