#include <fmt/core.h>

#include <cstring>
#include <utility>

#include "api/scoring.hpp"
#include "boostbin/error.hpp"
#include "boostbin/score.hpp"
#include "metric/metric.hpp"
#include "runtime/parallel.hpp"

namespace boostbin {

Evaluation evaluate(const Scoring& scoring, const Names& metrics) {
  const Model model = load_for_scoring(scoring);
  const TaskParameters task = task_to_measure(model, scoring.model, metrics);
  const Predictor predictor(model);

  // The stream puts each block's bytes in row order, so the margins travel as bytes.
  std::vector<double> margins;
  const StreamResult table = stream_scoring(
      scoring, model, {.labelled = true},
      [&](const RowBlock& block, std::span<const std::string_view> /*kept*/, std::string& bytes) {
        const std::vector<double> own = margins_by_row(predictor, block);
        bytes.append(reinterpret_cast<const char*>(own.data()), own.size() * sizeof(double));
      },
      [&](std::string_view bytes) {
        if (bytes.empty()) return;
        const size_t start = margins.size();
        margins.resize(start + (bytes.size() / sizeof(double)));
        std::memcpy(&margins[start], bytes.data(), bytes.size());
      });
  if (table.rows == 0) {
    throw DataError(fmt::format("{}: there are no rows to measure", input_paths(scoring).front()));
  }
  margins = transposed(std::move(margins), table.rows);

  Evaluation evaluation{.rows = table.rows};
  with_threads(scoring.threads, [&] {
    for (const Metric& metric : make_metrics(task, table.targets, model.schema.classes.size())) {
      evaluation.metrics.push_back({metric.name, metric.evaluate(margins)});
    }
  });
  return evaluation;
}

}  // namespace boostbin
