#include "training/load.hpp"

#include <string>
#include <utility>

#include "automatic/moving_rows.hpp"
#include "boosting/boosting_run.hpp"
#include "cache/settings.hpp"
#include "config/settings.hpp"
#include "model/model_file.hpp"
#include "runtime/log.hpp"
#include "training/defaults.hpp"
#include "training/inherit.hpp"
#include "training/load_cache.hpp"
#include "training/load_table.hpp"

namespace boostbin {

Loaded load(Parameters parameters, Device& device, std::span<SideColumn> side, Cluster& cluster,
            const GivenTables& tables) {
  check_metrics(parameters.task);
  Problem problem;
  if (!tables.data && trains_on_cache(parameters, side)) {
    const CacheFile cache(parameters.data->front());
    parameters = with_cache_settings(cache, parameters);
    problem = load_cache(parameters, cache, device, cluster);
  } else if (const std::string path = *parameters.boosting.init_model; !path.empty()) {
    Continuation continued = inherit_settings(load_model(path), parameters);
    require_same_file(cluster, path, [&] { return encode_model(continued.initial); });
    parameters = continued.parameters;
    check_metrics(parameters.task);
    problem = load_table(parameters, std::move(continued.initial), device, side, cluster, tables);
  } else {
    problem = load_table(parameters, {}, device, side, cluster, tables);
  }
  if (problem.start.task().kind == TaskKind::ranking) keep_queries_whole(problem.training);

  Plan plan = make_plan(parameters, problem.start.objective);
  validate(plan);
  // A metric that these rows cannot serve is refused now, and not after the last round.
  if (!plan.task.metric->empty()) metrics_of(plan, problem);
  if (problem.training.data.varying_features().empty()) {
    log::warning("no feature varies, so the model is a constant");
  }
  return {std::move(plan), std::move(problem)};
}

}  // namespace boostbin
