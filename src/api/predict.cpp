#include <functional>

#include "api/scoring.hpp"
#include "boostbin/score.hpp"
#include "print/csv_lines.hpp"
#include "print/prediction_format.hpp"
#include "storage/output_file.hpp"

namespace boostbin {
namespace {

/// Turns blocks of rows into lines of CSV.
class PredictionWriter {
 public:
  PredictionWriter(const Model& model, const PredictionOutput& output)
      : format_(model, output), output_(output), predictor_(model) {}

  [[nodiscard]] std::string header() const { return format_.header(); }

  void write(const RowBlock& block, std::span<const std::string_view> kept,
             std::string& lines) const {
    std::vector<uint32_t> leaves;
    std::vector<double> margins;
    if (output_.kind == PredictionKind::leaf) {
      leaves.resize(predictor_.trees() * block.rows);
      predictor_.leaves(block, leaves);
    } else {
      margins = margins_by_row(predictor_, block);
    }
    const size_t outputs = predictor_.outputs();
    for (size_t row = 0; row < block.rows; ++row) {
      for (const auto text : kept.subspan(row * output_.keep.size(), output_.keep.size())) {
        append_text(lines, text, output_.for_spreadsheet);
      }
      for (size_t cell = row; cell < leaves.size(); cell += block.rows) {
        append_number(lines, leaves[cell]);
      }
      if (!margins.empty())
        format_.append_outputs(lines, std::span(margins).subspan(row * outputs, outputs));
      lines.back() = '\n';
    }
  }

 private:
  PredictionFormat format_;
  const PredictionOutput& output_;
  Predictor predictor_;
};

}  // namespace

void predict(const Scoring& scoring, const PredictionOutput& output) {
  check_output_path(output.path, input_paths(scoring));
  const Model model = load_for_scoring(scoring);
  const PredictionWriter writer(model, output);
  stream_csv(scoring, model, {.keep = output.keep}, output.path, writer.header(),
             std::bind_front(&PredictionWriter::write, &writer));
}

}  // namespace boostbin
