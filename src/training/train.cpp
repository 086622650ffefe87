#include "training/train.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "automatic/moving_rows.hpp"
#include "boostbin/error.hpp"
#include "config/settings.hpp"
#include "features/target_encoding.hpp"
#include "metric/metric.hpp"
#include "model/model_file.hpp"
#include "objective/row_sums.hpp"
#include "runtime/log.hpp"
#include "runtime/stage_timer.hpp"
#include "training/defaults.hpp"
#include "training/fit.hpp"
#include "training/inherit.hpp"
#include "training/load_cache.hpp"

namespace boostbin {
namespace {

std::vector<Metric> reported_metrics(const Parameters& parameters, const Problem& problem) {
  const Examples& examples = problem.validation ? *problem.validation : problem.training;
  return make_metrics(parameters.task, examples.data.targets, problem.start.schema.classes.size());
}

/// On the training rows a metric says little, so only the loss is worked out unless more is asked.
std::vector<MetricValue> final_metrics(const Parameters& parameters, const Problem& problem,
                                       std::span<const double> margins) {
  const StageTimer timer("metrics");
  std::vector<Metric> metrics = reported_metrics(parameters, problem);
  if (!problem.validation && parameters.task.metric->empty()) metrics.resize(1);
  std::vector<MetricValue> values;
  std::string line = "final";
  for (const Metric& metric : metrics) {
    values.push_back({metric.name, metric.evaluate(margins)});
    line += fmt::format("  {} {} {:.6g}", problem.validation ? "valid" : "train", metric.name,
                        values.back().value);
  }
  if (!problem.validation && *parameters.tree.categories == Categories::target &&
      !problem.start.lookups.empty()) {
    line += "  (with out-of-fold target statistics, unlike eval)";
  }
  log::info("{}", line);
  return values;
}

/// Each rank reads the config for itself, and perhaps from a disk of its own.
void check_ranks_agree(const Parameters& parameters, bool cached, Cluster& cluster) {
  if (cluster.is_alone()) return;
  const BoostingParameters& boosting = parameters.boosting;
  // These are no part of the settings, but they settle which messages a rank sends.
  const std::string course = fmt::format(
      "{} {} {} {} {} {} {} {} {}", cached, *parameters.dialect.bad_rows == BadRows::skip,
      parameters.data->size(), parameters.valid->size(), boosting.init_model->empty(),
      boosting.checkpoint->empty(), *boosting.resume, is_automatic(boosting),
      *parameters.machine.device == "cpu");
  if (cluster.agrees_with_root(settings_as_given(parameters) + course)) return;
  throw UsageError("the settings differ from those of rank 0",
                   "give every rank the same config and flags");
}

/// A constant label and constant features have warnings of their own.
void warn_if_unsplit(const Problem& problem, const Model& model) {
  const auto trees = std::span(model.trees).subspan(problem.start.trees.size());
  const Dataset& data = problem.training.data;
  if (trees.empty() ||
      !std::ranges::all_of(trees, [](const Tree& tree) { return tree.front().is_leaf(); }) ||
      data.varying_features().empty()) {
    return;
  }
  const auto [least, most] = range_of(data.targets.labels, data.targets.cluster());
  if (least == most) return;
  const auto& events = data.targets.events;
  if (!events.empty() && std::ranges::max(events) == 0) {
    return log::warning("every row is censored, so the model is a constant");
  }
  log::warning(
      "no tree found a split, so no feature is used; few rows or small weights need a lower "
      "--min-child-weight and --l2, and --min-leaf-rows or --min-gain may be too high");
}

}  // namespace

Problem load_and_resolve(Parameters& parameters, Device& device, std::span<SideColumn> side,
                         Cluster& cluster) {
  const bool cached = trains_on_cache(parameters, side);
  check_ranks_agree(parameters, cached, cluster);
  std::optional<Model> initial;
  if (const std::string& path = *parameters.boosting.init_model; !path.empty()) {
    initial = load_model(path);
    require_same_file(cluster, path, [&] { return encode_model(*initial); });
    inherit_settings(*initial, parameters);
  }
  check_metrics(parameters.task);
  Problem problem = cached ? load_cached_problem(parameters, device, cluster)
                           : load_problem(parameters, std::move(initial), device, side, cluster);
  if (problem.start.task().kind == TaskKind::ranking) keep_queries_whole(problem.training);
  resolve_defaults(problem.start.objective, parameters);
  validate(parameters);
  // A metric that these rows cannot serve is refused now, and not after the last round.
  if (!parameters.task.metric->empty()) reported_metrics(parameters, problem);
  if (problem.training.data.varying_features().empty()) {
    log::warning("no feature varies, so the model is a constant");
  }
  return problem;
}

Fitted fit(Parameters parameters, Device& device, Cluster& cluster) {
  const Stopwatch watch;
  Problem problem = load_and_resolve(parameters, device, {}, cluster);
  TrainingReport report{.load_seconds = watch.seconds()};

  Boosted boosted = learn(parameters, problem, device, Run::final);
  drop_unused_lookups(boosted.model);
  warn_if_unsplit(problem, boosted.model);

  report.boost_seconds = watch.seconds() - report.load_seconds;
  report.rounds = boosted.model.rounds();
  report.metrics = final_metrics(parameters, problem, boosted.margins);
  // A continued model then has the bytes of one that was trained in one go.
  const size_t earlier_rounds = problem.start.trees.size() / boosted.model.outputs();
  parameters.boosting.rounds = *parameters.boosting.rounds + static_cast<int>(earlier_rounds);
  boosted.model.settings = settings_toml(parameters);
  return {std::move(boosted.model), std::move(report)};
}

}  // namespace boostbin
