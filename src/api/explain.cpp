#include "boostbin/explain.hpp"

#include <algorithm>

#include "api/scoring.hpp"
#include "boostbin/error.hpp"
#include "explain/explainer.hpp"
#include "print/explanation_format.hpp"
#include "storage/output_file.hpp"

namespace boostbin {
namespace {

/// A narrow row takes far longer to explain than to read, so smaller blocks share the work out
/// better. A short sparse row can become a very long line, and a block's lines are held together.
size_t block_divisor_for(const Model& model, const ExplanationOutput& output) {
  constexpr size_t narrow_columns = 100;
  constexpr size_t long_line_values = 2000;
  const size_t columns = model.schema.inputs().size();
  const size_t values = output.top ? 0 : model.outputs() * columns;
  return std::clamp<size_t>(values / long_line_values, columns <= narrow_columns ? 4 : 1, 256);
}

}  // namespace

void explain(const Scoring& scoring, const ExplanationOutput& output) {
  if (output.top == 0) throw UsageError("--top 0 would show nothing", "give a number from 1");
  check_output_path(output.path, input_paths(scoring));
  const Model model = load_for_scoring(scoring);
  const ExplanationFormat format(model, output);
  const Explainer explainer(model);
  stream_csv(scoring, model,
             {.keep = output.keep, .block_divisor = block_divisor_for(model, output)}, output.path,
             format.header(), [&](const RowBlock& block, KeptCells kept, std::string& lines) {
               const size_t width = output.keep.size();
               explainer.explain(block, [&](const Explanation& row) {
                 format.append_line(lines, kept.subspan(row.row * width, width), row);
               });
             });
}

}  // namespace boostbin
