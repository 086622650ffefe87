#pragma once

#include <string>

#include "metric/metric.hpp"
#include "objective/problem.hpp"

namespace boostbin {

inline double score(const std::string& name, Problem problem) {
  problem.task.metric = {name};
  return make_metrics(problem.task, problem.targets, problem.classes)[0].evaluate(problem.margins);
}

}  // namespace boostbin
