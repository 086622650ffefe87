#include "objective/objective.hpp"

#include <algorithm>

#include "boostbin/error.hpp"
#include "objective/families.hpp"
#include "task/link.hpp"

namespace boostbin {

std::vector<double> rising_quantiles(const TaskParameters& task) {
  std::vector<double> quantiles = *task.quantiles;
  std::ranges::sort(quantiles);
  return quantiles;
}

std::unique_ptr<Objective> make_objective(const TaskParameters& task, const Targets& targets,
                                          size_t classes) {
  if (targets.all_rows() == 0) throw DataError("there are no rows to train on");
  switch (*task.objective) {
    case ObjectiveKind::squared:
      return make_squared(targets);
    case ObjectiveKind::absolute:
      return make_absolute(targets);
    case ObjectiveKind::huber:
      return make_huber(targets, *task.huber_delta);
    case ObjectiveKind::quantile:
      return make_quantile(targets, rising_quantiles(task));
    case ObjectiveKind::poisson:
      return make_log_link(targets, 1);
    case ObjectiveKind::gamma:
      return make_log_link(targets, 2);
    case ObjectiveKind::tweedie:
      return make_log_link(targets, *task.tweedie_power);
    case ObjectiveKind::binary:
      return make_binary(targets);
    case ObjectiveKind::multiclass:
      if (!targets.cluster().any(!targets.offsets.empty()))
        return make_multiclass(targets, classes);
      throw UsageError("an offset that every class shares has no effect on multiclass",
                       "leave out --offset and --exposure");
    case ObjectiveKind::lambdarank:
      return make_lambdarank(targets);
    case ObjectiveKind::cox:
      return make_cox(targets);
  }
  __builtin_unreachable();
}

// Under a log link, a leaf whose labels are r times its predictions has a Newton step of up to
// r - 1, where ln r is right. Steps of 2 still arrive quickly, and overshoot by less than 1.
double default_max_step(ObjectiveKind kind) { return traits_of(kind).link == Link::log ? 2 : 0; }

}  // namespace boostbin
