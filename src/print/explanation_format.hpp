#pragma once

#include <span>
#include <string>

#include "boostbin/explain.hpp"
#include "explain/explainer.hpp"
#include "print/csv_output.hpp"

namespace boostbin {

/// SHAP values as CSV. Its arguments outlive it.
class ExplanationFormat {
 public:
  ExplanationFormat(const Model& model, const ExplanationOutput& output);

  [[nodiscard]] std::string header() const;
  void append_line(std::string& line, KeptCells kept, const Explanation& explanation) const;

 private:
  void append_largest(std::string& line, std::span<const double> values) const;

  const ExplanationOutput& output_;
  Names columns_;
  Names outputs_;
  std::string_view output_noun_;
  size_t top_;
};

}  // namespace boostbin
