#include "print/prediction_format.hpp"

#include <fmt/core.h>

#include "boostbin/error.hpp"
#include "config/settings.hpp"
#include "model/facts.hpp"
#include "print/csv_output.hpp"
#include "task/link.hpp"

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
      kind == PredictionKind::value && model.task().kind == TaskKind::multiclass;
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

}  // namespace

PredictionFormat::PredictionFormat(const Model& model, const PredictionOutput& output)
    : model_(model), output_(output), columns_(prediction_columns(model, output.kind)) {
  check_kind(model, output.kind);
  for (const std::string& name : model.schema.classes) {
    append_text(class_cells_.emplace_back(), name, output.for_spreadsheet);
  }
}

std::string PredictionFormat::header(Names added) const {
  added.insert(added.end(), columns_.begin(), columns_.end());
  return header_line(output_.keep, std::move(added), output_.for_spreadsheet);
}

void PredictionFormat::append_outputs(std::string& line, std::span<double> margins) const {
  const bool only_class = output_.kind == PredictionKind::likeliest_class;
  const bool linked = output_.kind == PredictionKind::value;
  if (only_class || (linked && model_.task().kind == TaskKind::multiclass)) {
    // A binary model of a constant label has only the one class.
    line += class_cells_[std::min(likeliest_class(margins), class_cells_.size() - 1)];
  }
  if (only_class) return;
  if (linked) apply_link(model_.task().link, margins);
  for (const double value : margins) append_number(line, value);
}

}  // namespace boostbin
