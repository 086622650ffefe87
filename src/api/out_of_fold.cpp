#include "api/out_of_fold.hpp"

#include <string>
#include <utility>

#include "objective/objective.hpp"
#include "print/csv_output.hpp"
#include "print/prediction_format.hpp"
#include "storage/output_file.hpp"

namespace boostbin {

void OutOfFold::add(uint32_t fold, std::span<const double> margins) {
  const RowVector<uint32_t> rows = study_.folds().held_out_rows(fold);
  outputs_ = margins.size() / rows.size();
  margins_.resize(outputs_ * study_.folds().of_row.size());
  for (size_t cell = 0; cell < margins.size(); ++cell) {
    margins_[(rows[cell % rows.size()] * outputs_) + (cell / rows.size())] = margins[cell];
  }
}

void OutOfFold::write(const PredictionOutput& output) {
  // The columns follow from a model's kind, not from its trees.
  Model kind = study_.start();
  kind.intercepts.resize(outputs_);
  if (kind.objective == ObjectiveKind::quantile) {
    kind.quantiles = rising_quantiles(study_.parameters().task);
  }
  const PredictionFormat format(kind, output);

  constexpr size_t piece_bytes = size_t{1} << 20;
  OutputFile file(output.path);
  std::string lines = format.header({"fold"});
  const RowVector<uint32_t>& folds = study_.folds().of_row;
  for (size_t row = 0; row < folds.size(); ++row) {
    for (const SideColumn& column : study_.kept()) {
      append_text(lines, column.texts[row], output.for_spreadsheet);
    }
    if (folds[row] == 0) {
      lines.append(1 + format.columns().size(), ',');
    } else {
      append_number(lines, folds[row]);
      format.append_outputs(lines, std::span(margins_).subspan(row * outputs_, outputs_));
    }
    lines.back() = '\n';
    if (lines.size() >= piece_bytes) file.write(std::exchange(lines, {}));
  }
  file.write(lines);
  file.commit();
}

}  // namespace boostbin
