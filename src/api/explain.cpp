#include "boostbin/explain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "api/scoring.hpp"
#include "boostbin/error.hpp"
#include "explain/explainer.hpp"
#include "model/facts.hpp"
#include "print/csv_lines.hpp"
#include "storage/output_file.hpp"

namespace boostbin {
namespace {

/// Turns blocks of rows into lines of CSV.
class ExplanationWriter {
 public:
  ExplanationWriter(const Model& model, const ExplanationOutput& output)
      : model_(model),
        output_(output),
        explainer_(model),
        outputs_(output_labels(model)),
        top_(std::min(output.top.value_or(0), model.schema.columns.size())) {}

  [[nodiscard]] std::string header() const {
    Names values;
    if (output_.top) {
      for (size_t rank = 1; rank <= top_; ++rank) {
        values.push_back(fmt::format("feature_{}", rank));
        values.push_back(fmt::format("shap_{}", rank));
      }
      values.emplace_back("rest");
    } else {
      for (const Column& column : model_.schema.columns) values.push_back(column.name);
    }
    std::set<std::string> taken(values.begin(), values.end());
    values.push_back(claim_name("base", taken));
    if (!outputs_.empty()) {
      values.insert(values.begin(),
                    claim_name(model_.schema.classes.empty() ? "quantile" : "class", taken));
    }
    std::string line;
    for (const std::string& name : output_.keep) append(line, claim_name(name, taken));
    for (const std::string& name : values) append(line, name);
    line.back() = '\n';
    return line;
  }

  void write(const RowBlock& block, std::span<const std::string_view> kept,
             std::string& lines) const {
    const size_t kept_columns = output_.keep.size();
    std::vector<uint32_t> order;
    explainer_.explain(block, [&](const Explanation& explanation) {
      for (const auto text : kept.subspan(explanation.row * kept_columns, kept_columns)) {
        append(lines, text);
      }
      if (!outputs_.empty()) append(lines, outputs_[explanation.output]);
      if (output_.top) {
        append_largest(lines, explanation.values, order);
      } else {
        for (const double value : explanation.values) append_number(lines, value);
      }
      append_number(lines, explanation.base);
      lines.back() = '\n';
    });
  }

 private:
  void append(std::string& line, std::string_view text) const {
    append_text(line, text, output_.for_spreadsheet);
  }

  void append_largest(std::string& line, std::span<const double> values,
                      std::vector<uint32_t>& order) const {
    order.resize(values.size());
    std::iota(order.begin(), order.end(), 0);
    const auto largest = std::span(order).first(top_);
    const auto rank_of = [&](uint32_t column) {
      return std::pair(-std::abs(values[column]), column);
    };
    std::ranges::partial_sort(order, order.begin() + std::ssize(largest), {}, rank_of);
    for (const uint32_t column : largest) {
      append(line, model_.schema.columns[column].name);
      append_number(line, values[column]);
    }
    double rest = 0;
    for (const uint32_t column : std::span(order).subspan(top_)) rest += values[column];
    append_number(line, rest);
  }

  const Model& model_;
  const ExplanationOutput& output_;
  Explainer explainer_;
  Names outputs_;
  size_t top_;
};

/// A narrow row takes far longer to explain than to read, so smaller blocks share the work out
/// better. A short sparse row can become a very long line, and a block's lines are held together.
size_t block_divisor_for(const Model& model, const ExplanationOutput& output) {
  constexpr size_t narrow_columns = 100;
  constexpr size_t long_line_values = 2000;
  const size_t columns = model.schema.columns.size();
  const size_t values = output.top ? 0 : model.outputs() * columns;
  return std::clamp<size_t>(values / long_line_values, columns <= narrow_columns ? 4 : 1, 256);
}

}  // namespace

void explain(const Scoring& scoring, const ExplanationOutput& output) {
  if (output.top == 0) throw UsageError("--top 0 would show nothing", "give a number from 1");
  check_output_path(output.path, input_paths(scoring));
  const Model model = load_for_scoring(scoring);
  const ExplanationWriter writer(model, output);
  stream_csv(scoring, model,
             {.keep = output.keep, .block_divisor = block_divisor_for(model, output)}, output.path,
             writer.header(), std::bind_front(&ExplanationWriter::write, &writer));
}

}  // namespace boostbin
