#include "metric/metric.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <string_view>

#include "boostbin/error.hpp"
#include "config/settings.hpp"
#include "metric/families.hpp"
#include "objective/whole_targets.hpp"
#include "text/names.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

using enum ObjectiveKind;

/// A set of objectives, with a bit for each.
constexpr unsigned objectives(auto... kinds) {
  return ((1U << static_cast<unsigned>(kinds)) | ...);
}

constexpr unsigned positive_means = objectives(poisson, gamma, tweedie);
constexpr unsigned numbers = objectives(squared, absolute, huber, quantile) | positive_means;
constexpr unsigned classifiers = objectives(binary, multiclass);
constexpr unsigned rankers = objectives(lambdarank, squared, binary);

enum class Better : uint8_t { lower, higher };

/// Whether a metric is a sum over rows, or must order or group them and so needs them in one place.
enum class Needs : uint8_t { sums, all_rows };

struct Definition {
  std::string_view name;
  Measure (*bind)(const MetricInput&);
  Better better;
  unsigned suits;
  std::array<std::string_view, 3> aliases;
  Needs needs = Needs::sums;
};

// clang-format off
constexpr auto definitions = std::to_array<Definition>({
    {"rmse", bind_rmse, Better::lower, numbers | objectives(binary),
     {"l2_root", "root_mean_squared_error"}},
    {"mae", bind_mae, Better::lower, numbers | objectives(binary), {"l1", "mean_absolute_error"}},
    {"r2", bind_r2, Better::higher, numbers, {}},
    {"huber", bind_huber, Better::lower, numbers, {}},
    {"pinball", bind_pinball, Better::lower, objectives(quantile), {"quantile"}},
    {"poisson_deviance", bind_poisson_deviance, Better::lower, positive_means, {}},
    {"gamma_deviance", bind_gamma_deviance, Better::lower, positive_means, {}},
    {"tweedie_deviance", bind_tweedie_deviance, Better::lower, positive_means, {}},
    {"logloss", bind_logloss, Better::lower, classifiers,
     {"binary_logloss", "multi_logloss", "mlogloss"}},
    {"auc", bind_auc, Better::higher, classifiers, {"roc_auc"}, Needs::all_rows},
    {"average_precision", bind_average_precision, Better::higher, classifiers, {}, Needs::all_rows},
    {"accuracy", bind_accuracy, Better::higher, classifiers, {}},
    {"f1", bind_f1, Better::higher, classifiers, {}, Needs::all_rows},
    {"ndcg", bind_ndcg, Better::higher, rankers, {}, Needs::all_rows},
    {"map", bind_map, Better::higher, rankers, {"mean_average_precision"}, Needs::all_rows},
    {"cox_loss", bind_cox_loss, Better::lower, objectives(cox), {"cox_nloglik"}, Needs::all_rows},
    {"concordance", bind_concordance, Better::higher, objectives(cox), {"c_index", "cindex"},
     Needs::all_rows},
});
// clang-format on

Names usual_metrics(ObjectiveKind kind) {
  const std::vector<std::string_view> names = split_outside_quotes(traits_of(kind).metrics, ' ');
  return {names.begin(), names.end()};
}

/// With no objective settled yet, every metric suits.
bool suits(const Definition& definition, std::optional<ObjectiveKind> kind) {
  return !kind || (definition.suits & objectives(*kind)) != 0;
}

std::string choices(std::optional<ObjectiveKind> kind) {
  std::string list;
  for (const Definition& definition : definitions) {
    if (!suits(definition, kind)) continue;
    list += list.empty() ? "choose from " : ", ";
    list += definition.name;
  }
  return list;
}

const Definition& find_definition(const std::string& name, std::optional<ObjectiveKind> kind) {
  std::string key = folded_name(name.substr(0, name.find('@')));
  std::ranges::replace(key, '-', '_');
  const auto* const found = std::ranges::find_if(definitions, [&](const Definition& definition) {
    return key == definition.name || std::ranges::count(definition.aliases, key) > 0;
  });
  if (key.empty() || found == definitions.end())
    throw UsageError(fmt::format("metric: there is no metric '{}'", name), choices(kind));
  if (!suits(*found, kind)) {
    throw UsageError(
        fmt::format("metric: '{}' does not suit the {} objective", name, name_of(*kind)),
        choices(kind));
  }
  return *found;
}

/// The K of `ndcg@K`, or no limit.
size_t depth_in(const std::string& name, const Definition& definition) {
  const size_t at = name.find('@');
  if (at == std::string::npos) return std::numeric_limits<size_t>::max();
  size_t depth = 0;
  const char* const end = name.data() + name.size();
  if (definition.suits != rankers || std::from_chars(name.data() + at + 1, end, depth).ptr != end ||
      depth == 0) {
    throw UsageError(fmt::format("metric: '{}' is not understood", name),
                     "only ndcg and map take '@', with a whole number above 0, as in ndcg@10");
  }
  return depth;
}

/// Several quantiles are not one predicted number.
void check_outputs(const std::string& name, const Definition& definition,
                   const TaskParameters& task) {
  if (*task.objective != quantile || task.quantiles->size() == 1) return;
  if (definition.bind == bind_pinball) return;
  throw UsageError(fmt::format("metric: '{}' does not suit several quantiles", name),
                   "use pinball");
}

size_t outputs_of(const MetricInput& input) {
  return *input.task.objective == multiclass ? input.classes : 1;
}

/// A measure may read every class's margins for a row, and write as many probabilities.
Measure with_small_pages(Measure measure, size_t outputs) {
  return [measure = std::move(measure), outputs](Margins margins) {
    expect_arrays(arrays_of_margins(outputs));
    return measure(margins);
  };
}

/// Ranks send their margins to the leader, and get the value back.
Measure bind_on_root(const Definition& definition, const MetricInput& input) {
  Cluster& cluster = input.targets.cluster();
  const auto whole = std::make_shared<const WholeTargets>(input.targets);
  Measure measure;
  if (cluster.is_root())
    measure = definition.bind({input.task, **whole, input.classes, input.depth});
  return [&cluster, whole, outputs = outputs_of(input), measure](Margins own) {
    RowVector<double> room;
    const Margins all = whole->gather(own, outputs, room);
    return cluster.ask_root([&] { return measure(all); });
  };
}

/// 0 / 0 has its sign bit set on some machines, and would print as "-nan" there.
Measure with_one_nan(Measure measure) {
  return [measure = std::move(measure)](Margins margins) {
    const double value = measure(margins);
    return std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value;
  };
}

}  // namespace

void check_metrics(const TaskParameters& task) {
  const auto kind = task.objective.given() ? std::optional(*task.objective) : std::nullopt;
  for (const std::string& name : *task.metric) {
    const Definition& definition = find_definition(name, kind);
    depth_in(name, definition);
    check_outputs(name, definition, task);
  }
}

std::vector<Metric> make_metrics(const TaskParameters& task, const Targets& targets,
                                 size_t classes) {
  std::vector<Metric> metrics;
  const Names names = task.metric->empty() ? usual_metrics(*task.objective) : *task.metric;
  for (const std::string& name : names) {
    if (std::ranges::count(metrics, name, &Metric::name) > 0) continue;
    const Definition& definition = find_definition(name, *task.objective);
    check_outputs(name, definition, task);
    const MetricInput input{task, targets, classes, depth_in(name, definition)};
    Measure measure =
        definition.needs == Needs::sums ? definition.bind(input) : bind_on_root(definition, input);
    metrics.push_back({name, definition.better == Better::higher,
                       with_one_nan(with_small_pages(std::move(measure), outputs_of(input)))});
  }
  return metrics;
}

}  // namespace boostbin
