#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "api/out_of_fold.hpp"
#include "boostbin/select.hpp"
#include "runtime/parallel.hpp"
#include "runtime/progress_bar.hpp"
#include "selection/study.hpp"
#include "storage/output_file.hpp"

namespace boostbin {
namespace {

void summarise_folds(CrossValidation& validation) {
  const std::vector<FoldResult>& folds = validation.folds;
  for (size_t metric = 0; metric < folds.front().metrics.size(); ++metric) {
    const std::string& name = folds.front().metrics[metric].name;
    std::vector<double> values;
    values.reserve(folds.size());
    for (const FoldResult& fold : folds) values.push_back(fold.metrics[metric].value);
    if (const auto unknown =
            std::ranges::count_if(values, [](double x) { return std::isnan(x); })) {
      log::warning("{} has no value on {} of the {} folds", name, unknown, folds.size());
    }
    const double mean = mean_of_known(values);
    for (double& value : values) value = (value - mean) * (value - mean);
    validation.mean.push_back({name, mean});
    validation.deviation.push_back({name, std::sqrt(mean_of_known(values))});
  }
}

std::vector<FoldResult> score_folds(const Study& study, std::optional<OutOfFold>& predictions) {
  const uint32_t count = study.folds().count;
  std::vector<FoldResult> results;
  ProgressBar bar;
  std::string status = fmt::format("fold 0/{}", count);
  for (uint32_t fold = 1; fold <= count; ++fold) {
    bar.show(static_cast<double>(fold - 1) / count, [&] { return status; });
    auto [scored, result] = study.score(study.parameters(), fold);
    if (predictions) predictions->add(fold, scored.margins);
    const auto& [name, value] = result.metrics.front();
    status = fmt::format("fold {}/{}  {} {:.6g}", fold, count, name, value);
    log::write(bar.line_level(), status);
    results.push_back(std::move(result));
  }
  return results;
}

}  // namespace

CrossValidation cross_validate(const Parameters& parameters, const Folding& folding,
                               const std::optional<PredictionOutput>& predictions) {
  if (predictions) check_output_path(predictions->path, training_inputs(parameters));
  CrossValidation validation;
  with_threads(*parameters.machine.threads, [&] {
    const Study study(parameters, folding, predictions ? predictions->keep : Names{});
    std::optional<OutOfFold> out_of_fold;
    if (predictions) out_of_fold.emplace(study);
    validation.folds = score_folds(study, out_of_fold);
    if (predictions) out_of_fold->write(*predictions);
  });
  summarise_folds(validation);
  log_stage_times();
  return validation;
}

}  // namespace boostbin
