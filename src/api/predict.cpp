#include <fmt/core.h>

#include <array>
#include <charconv>
#include <utility>

#include "api/scoring.hpp"
#include "base/output_file.hpp"
#include "boostbin/error.hpp"
#include "boostbin/score.hpp"
#include "config/settings.hpp"
#include "io/csv_output.hpp"
#include "model/link.hpp"

namespace boostbin {
namespace {

/// Appends the shortest text that reads back as `number`, and a comma.
void append_number(std::string& output, auto number) {
  std::array<char, 32> digits;
  char* const end = std::to_chars(digits.data(), digits.data() + digits.size() - 1, number).ptr;
  *end = ',';
  output.append(digits.data(), end + 1);
}

/// The name of each output, after `class_prefix` or `quantile_prefix`. Empty if there is only one.
Names output_names(const Model& model, std::string_view class_prefix,
                   std::string_view quantile_prefix) {
  Names names;
  if (model.objective == ObjectiveKind::multiclass) {
    for (const std::string& name : model.schema.classes) {
      names.push_back(fmt::format("{}{}", class_prefix, name));
    }
  } else if (model.outputs() > 1) {
    for (const double level : model.quantiles) {
      names.push_back(fmt::format("{}{}", quantile_prefix, level));
    }
  }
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
  if (kind == PredictionKind::value) names = output_names(model, "p_", "q_");
  if (kind == PredictionKind::margin) names = output_names(model, "margin_", "margin_");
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

/// Turns blocks of rows into lines of CSV. Each cell is written with a comma after it, and the
/// last comma becomes the line's end.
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
    append_csv_cell(line, text, output_.for_spreadsheet);
    line += ',';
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
  OutputFile file(output.path);
  // The header waits for the first rows, so that a table refused at once prints nothing.
  std::string header = writer.header();
  stream_scoring(
      scoring, model, {.keep = output.keep},
      [&](const RowBlock& block, std::span<const std::string_view> kept, std::string& lines) {
        writer.write(block, kept, lines);
      },
      [&](std::string_view lines) {
        file.write(std::exchange(header, {}));
        file.write(lines);
      });
  file.write(header);
  file.commit();
}

}  // namespace boostbin
