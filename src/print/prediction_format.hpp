#pragma once

#include <span>
#include <string>

#include "boostbin/score.hpp"
#include "model/model.hpp"

namespace boostbin {

/// The columns of predictions as CSV. Its arguments outlive it.
class PredictionFormat {
 public:
  /// Throws `UsageError` if the model has no output of the kind that is asked for.
  PredictionFormat(const Model& model, const PredictionOutput& output);

  /// Those after the kept columns.
  [[nodiscard]] const Names& columns() const { return columns_; }
  /// `added` are the names of columns that the caller writes between those two kinds.
  [[nodiscard]] std::string header(Names added = {}) const;
  /// Appends one row's cells, each with a comma after it. Overwrites `margins`.
  void append_outputs(std::string& line, std::span<double> margins) const;

 private:
  const Model& model_;
  const PredictionOutput& output_;
  Names columns_;
  Names class_cells_;
};

}  // namespace boostbin
