#include "api/scoring.hpp"
#include "boostbin/score.hpp"
#include "print/csv_output.hpp"
#include "print/prediction_format.hpp"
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

}  // namespace boostbin
