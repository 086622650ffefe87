#include "training/load_table.hpp"

#include <malloc.h>

#include <algorithm>
#include <utility>

#include "binning/bin_matrix_builder.hpp"
#include "binning/sketch.hpp"
#include "binning/targets_builder.hpp"
#include "boosting/memory_budget.hpp"
#include "predict/predictor.hpp"
#include "read/table.hpp"
#include "runtime/parallel.hpp"
#include "runtime/stage_timer.hpp"
#include "training/scale_limits.hpp"

namespace boostbin {
namespace {

void place_margins(const Predictor& predictor, const RowBlock& block, std::span<double> all) {
  std::vector<double> margins(predictor.outputs() * block.rows);
  predictor.margins(block, margins);
  const size_t rows = all.size() / predictor.outputs();
  for (size_t output = 0; output < predictor.outputs(); ++output) {
    std::ranges::copy(std::span(margins).subspan(output * block.rows, block.rows),
                      all.subspan((output * rows) + block.first_row).begin());
  }
}

Examples read_examples(Table& table, const Survey& survey, const CutMatrix& cuts, Binner& binner,
                       const std::optional<Predictor>& initial, std::span<SideColumn> side = {}) {
  const StageTimer timer("read and bin");
  binner.use_cuts(cuts);
  expect_arrays(cuts.features().size() + (2 * worker_count()));
  BinMatrixBuilder matrix(cuts, survey.own_rows(), absent_value(survey.schema.absent));
  TargetsBuilder targets(survey.own_rows());
  RowVector<double> margins(initial ? initial->outputs() * survey.own_rows() : 0);
  table.read(
      survey,
      [&](const RowBlock& block) {
        thread_local std::vector<Bin> bins;
        bins.resize(block.values.size());
        binner.assign_bins(block, bins);
        matrix.add(block, bins);
        targets.add(block.targets, block.first_row);
        if (initial) place_margins(*initial, block, margins);
      },
      side);
  Examples examples{{std::move(matrix).finish(), std::move(targets).finish()}, std::move(margins)};
  examples.data.targets.shard = survey.shard;
  return examples;
}

std::pair<Survey, CutMatrix> survey_and_cut(Table& table, const Parameters& parameters,
                                            const std::optional<Model>& initial, Binner& binner) {
  StageTimer timer("survey and sketch");
  Sketch sketch(*parameters.tree.max_bins,
                initial ? initial->schema.absent : *parameters.cells.absent);
  Survey survey =
      initial ? table.survey(initial->schema, initial->objective, &sketch) : table.survey(sketch);
  check_scale(parameters, survey.objective, *survey.shard.cluster);
  sketch.merge_counts(survey);
  if (sketch.must_see_again()) {
    table.read(survey, [&](const RowBlock& block) { sketch.observe_again(block, survey); });
  }
  timer.next("cuts");
  CutMatrix cuts = sketch.make_cuts(survey, binner);
  return {std::move(survey), std::move(cuts)};
}

}  // namespace

Examples load_validation(const Parameters& parameters, const Schema& schema,
                         ObjectiveKind objective, const CutMatrix& cuts, Binner& binner,
                         Cluster& cluster, const std::optional<Predictor>& initial,
                         const GivenTables& tables) {
  Table table(*parameters.valid, parameters, cluster, tables.valid);
  return read_examples(table, table.survey(schema, objective), cuts, binner, initial);
}

Problem load_table(const Parameters& parameters, std::optional<Model> initial, Device& device,
                   std::span<SideColumn> side, Cluster& cluster, const GivenTables& tables) {
  const std::unique_ptr<Binner> binner = device.make_binner();
  Table table(*parameters.data, parameters, cluster, tables.data);
  const auto [survey, cuts] = survey_and_cut(table, parameters, initial, *binner);
  // The sketch's many small arrays would otherwise stay resident for the whole run.
  malloc_trim(0);

  std::optional<Predictor> predictor;
  if (initial) predictor.emplace(*initial);
  Problem problem{.start = initial ? std::move(*initial)
                                   : Model{.schema = survey.schema, .objective = survey.objective}};
  // First, so that its faults and its need of memory are known before the longer pass.
  if (!parameters.valid->empty()) {
    problem.validation = load_validation(parameters, survey.schema, survey.objective, cuts, *binner,
                                         cluster, predictor, tables);
  }
  require_memory(parameters, problem.start, cuts, survey.rows, device);
  problem.training = read_examples(table, survey, cuts, *binner, predictor, side);
  malloc_trim(0);
  return problem;
}

}  // namespace boostbin
