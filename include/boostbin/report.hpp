#pragma once

#include <string>

#include "boostbin/score.hpp"

namespace boostbin {

struct ReportOptions {
  /// `-` is standard output.
  std::string path = "-";
  /// Whether the data has no labels, so that only explanations can be drawn from it.
  bool unlabelled = false;
  /// Labelled files for a second learning curve.
  Names training_data;
};

/// Writes one HTML page of plots. Here `scoring.data` may be empty, for a report on the model
/// alone. The data is held in memory. Throws `Error`.
void write_report(const Scoring& scoring, const ReportOptions& options, const Names& metrics = {});

}  // namespace boostbin
