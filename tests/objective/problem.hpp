#pragma once

// Seeded rows for any objective, with weights, offsets and many ties.

#include <cmath>
#include <vector>

#include "base/random.hpp"
#include "boostbin/parameters.hpp"
#include "data/row_block.hpp"

namespace boostbin {

constexpr ObjectiveKind every_objective[] = {
    ObjectiveKind::squared,    ObjectiveKind::absolute, ObjectiveKind::huber,
    ObjectiveKind::quantile,   ObjectiveKind::poisson,  ObjectiveKind::gamma,
    ObjectiveKind::tweedie,    ObjectiveKind::binary,   ObjectiveKind::multiclass,
    ObjectiveKind::lambdarank, ObjectiveKind::cox};

struct Problem {
  TaskParameters task;
  Targets targets;
  size_t classes = 0;
  /// Output by output.
  RowVector<double> margins;
};

inline Problem random_problem(ObjectiveKind kind, uint32_t rows, uint64_t seed = 1) {
  using enum ObjectiveKind;
  Problem problem;
  problem.task.objective = kind;
  problem.task.quantiles = {0.2, 0.9};
  problem.task.huber_delta = 1.5;
  problem.task.tweedie_power = 1.3;
  problem.classes = kind == binary ? 2 : kind == multiclass ? 3 : 0;
  const size_t outputs = kind == multiclass ? 3 : kind == quantile ? 2 : 1;
  const RandomKey key(seed);
  Targets& targets = problem.targets;
  for (uint32_t row = 0; row < rows; ++row) {
    const uint32_t query = key.child(0).below(row, 1 + (rows / 10));
    const uint32_t label = key.child(1).below(row, problem.classes > 0 ? problem.classes : 5);
    targets.labels.push_back(label + (kind == gamma ? 0.5 : 0));
    targets.weights.push_back(0.25F + (2 * key.child(2).unit(kind == lambdarank ? query : row)));
    if (kind != multiclass) targets.offsets.push_back((3 * key.child(3).unit(row)) - 1);
    if (kind == lambdarank) targets.groups.push_back(2 * query);
    if (kind == cox) targets.events.push_back(key.child(4).below(row, 3) > 0 ? 1 : 0);
  }
  for (uint32_t cell = 0; cell < rows * outputs; ++cell)
    problem.margins.push_back((4 * key.child(5).unit(cell)) - 1);
  return problem;
}

}  // namespace boostbin
