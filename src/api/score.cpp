#include "boostbin/score.hpp"

#include <fmt/core.h>

#include <utility>

#include "api/scoring.hpp"
#include "boostbin/error.hpp"
#include "metric/metric.hpp"
#include "print/csv_output.hpp"
#include "print/prediction_format.hpp"
#include "runtime/cluster.hpp"
#include "runtime/parallel.hpp"
#include "storage/output_file.hpp"

namespace boostbin {

void predict(const Scoring& scoring, const PredictionOutput& output) {
  check_output_path(output.path, input_paths(scoring));
  const Model model = load_for_scoring(scoring);
  const PredictionFormat format(model, output);
  const Predictor predictor(model);
  const auto write = [&](const RowBlock& block, KeptCells kept, std::string& lines) {
    const bool wants_leaves = output.kind == PredictionKind::leaf;
    std::vector<uint32_t> leaves(wants_leaves ? predictor.trees() * block.rows : 0);
    if (wants_leaves) predictor.leaves(block, leaves);
    std::vector<double> margins =
        wants_leaves ? std::vector<double>() : margins_by_row(predictor, block);
    const size_t outputs = model.outputs();
    for (size_t row = 0; row < block.rows; ++row) {
      for (const auto text : kept.subspan(row * output.keep.size(), output.keep.size())) {
        append_text(lines, text, output.for_spreadsheet);
      }
      for (size_t cell = row; cell < leaves.size(); cell += block.rows)
        append_number(lines, leaves[cell]);
      if (!wants_leaves)
        format.append_outputs(lines, std::span(margins).subspan(row * outputs, outputs));
      lines.back() = '\n';
    }
  };
  stream_csv(scoring, model, {.keep = output.keep}, output.path, format.header(), write);
}

Evaluation evaluate(const Scoring& scoring, const Names& metrics) {
  const Model model = load_for_scoring(scoring);
  const TaskParameters task = task_to_measure(model, scoring.model, metrics);
  const Predictor predictor(model);

  // The stream puts each block's bytes in row order, so the margins travel as bytes.
  std::vector<double> margins;
  const StreamResult table = stream_scoring(
      scoring, model, {.labelled = true},
      [&](const RowBlock& block, std::span<const std::string_view> /*kept*/, std::string& bytes) {
        bytes += bytes_of(margins_by_row(predictor, block));
      },
      [&](std::string_view bytes) { append_bytes(margins, bytes); });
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
