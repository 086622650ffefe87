#include <fmt/core.h>

#include <functional>

#include "api/csv_lines.hpp"
#include "api/scoring.hpp"
#include "base/output_file.hpp"
#include "boostbin/error.hpp"
#include "boostbin/score.hpp"
#include "config/settings.hpp"
#include "model/importance.hpp"
#include "model/link.hpp"

namespace boostbin {
namespace {

/// The name of each output, after `prefix`. Empty if there is only one.
Names output_names(const Model& model, std::string_view prefix) {
  Names names = output_labels(model);
  for (std::string& name : names) name.insert(0, prefix);
  return names;
}

Names prediction_columns(const Model& model, PredictionKind kind) {
  Names names;
  if (kind == PredictionKind::leaf) {
    for (size_t tree = 0; tree < model.trees.size(); ++tree) {
      names.push_back(fmt::format("leaf_{}", tree));
    }
    return names;
  }
  if (kind == PredictionKind::value)
    names = output_names(model, model.schema.classes.empty() ? "q_" : "p_");
  if (kind == PredictionKind::margin) names = output_names(model, "margin_");
  const bool leads_with_class =
      kind == PredictionKind::value && model.objective == ObjectiveKind::multiclass;
  if (names.empty() || leads_with_class) names.insert(names.begin(), "prediction");
  return names;
}

void check_kind(const Model& model, PredictionKind kind) {
  if (kind == PredictionKind::likeliest_class && model.schema.classes.empty()) {
    throw UsageError(fmt::format("a {} model has no classes", name_of(model.objective)),
                     "leave out --kind class");
  }
  if (kind == PredictionKind::leaf && model.trees.empty()) {
    throw UsageError("a model with no trees has no leaves", "leave out --kind leaf");
  }
}

/// Turns blocks of rows into lines of CSV.
class PredictionWriter {
 public:
  PredictionWriter(const Model& model, const PredictionOutput& output)
      : model_(model), output_(output), predictor_(model) {
    for (const std::string& name : model.schema.classes) {
      append_text(class_cells_.emplace_back(), name);
    }
  }

  [[nodiscard]] std::string header() const {
    std::string line;
    for (const std::string& name : output_.keep) append_text(line, name);
    for (const std::string& name : prediction_columns(model_, output_.kind)) {
      append_text(line, name);
    }
    line.back() = '\n';
    return line;
  }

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
    const size_t outputs = model_.outputs();
    for (size_t row = 0; row < block.rows; ++row) {
      for (const auto text : kept.subspan(row * output_.keep.size(), output_.keep.size())) {
        append_text(lines, text);
      }
      for (size_t cell = row; cell < leaves.size(); cell += block.rows) {
        append_number(lines, leaves[cell]);
      }
      if (!margins.empty())
        append_outputs(lines, std::span(margins).subspan(row * outputs, outputs));
      lines.back() = '\n';
    }
  }

 private:
  void append_text(std::string& line, std::string_view text) const {
    boostbin::append_text(line, text, output_.for_spreadsheet);
  }

  void append_outputs(std::string& line, std::span<double> margins) const {
    const bool only_class = output_.kind == PredictionKind::likeliest_class;
    const bool linked = output_.kind == PredictionKind::value;
    if (only_class || (linked && model_.objective == ObjectiveKind::multiclass)) {
      // A binary model of a constant label has only the one class.
      line += class_cells_[std::min(likeliest_class(model_.objective, margins),
                                    class_cells_.size() - 1)];
    }
    if (only_class) return;
    if (linked) apply_link(model_.objective, margins);
    for (const double value : margins) append_number(line, value);
  }

  const Model& model_;
  const PredictionOutput& output_;
  Predictor predictor_;
  Names class_cells_;
};

}  // namespace

void predict(const Scoring& scoring, const PredictionOutput& output) {
  check_output_path(output.path, input_paths(scoring));
  const Model model = load_for_scoring(scoring);
  check_kind(model, output.kind);
  const PredictionWriter writer(model, output);
  stream_csv(scoring, model, {.keep = output.keep}, output.path, writer.header(),
             std::bind_front(&PredictionWriter::write, &writer));
}

}  // namespace boostbin
