#include "print/explanation_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/facts.hpp"

namespace boostbin {

ExplanationFormat::ExplanationFormat(const Model& model, const ExplanationOutput& output)
    : output_(output),
      outputs_(output_labels(model)),
      output_noun_(model.task().has_classes() ? "class" : "quantile"),
      top_(std::min(output.top.value_or(0), model.schema.inputs().size())) {
  for (const Column& column : model.schema.inputs()) columns_.push_back(column.name);
}

std::string ExplanationFormat::header() const {
  Names names = output_.top ? Names() : columns_;
  for (size_t rank = 1; rank <= top_; ++rank) {
    names.push_back(fmt::format("feature_{}", rank));
    names.push_back(fmt::format("shap_{}", rank));
  }
  if (output_.top) names.emplace_back("rest");
  names.push_back(unused_name("base", names));
  if (!outputs_.empty()) names.insert(names.begin(), unused_name(std::string(output_noun_), names));
  return header_line(output_.keep, names, output_.for_spreadsheet);
}

void ExplanationFormat::append_line(std::string& line, KeptCells kept,
                                    const Explanation& explanation) const {
  for (const auto text : kept) append_text(line, text, output_.for_spreadsheet);
  if (!outputs_.empty()) append_text(line, outputs_[explanation.output], output_.for_spreadsheet);
  if (output_.top) {
    append_largest(line, explanation.values);
  } else {
    for (const double value : explanation.values) append_number(line, value);
  }
  append_number(line, explanation.base);
  line.back() = '\n';
}

void ExplanationFormat::append_largest(std::string& line, std::span<const double> values) const {
  std::vector<uint32_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  const auto rank_of = [&](uint32_t column) {
    return std::pair(-std::abs(values[column]), column);
  };
  std::ranges::partial_sort(order, order.begin() + static_cast<ptrdiff_t>(top_), {}, rank_of);
  for (const uint32_t column : std::span(order).first(top_)) {
    append_text(line, columns_[column], output_.for_spreadsheet);
    append_number(line, values[column]);
  }
  double rest = 0;
  for (const uint32_t column : std::span(order).subspan(top_)) rest += values[column];
  append_number(line, rest);
}

}  // namespace boostbin
