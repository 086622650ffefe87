#pragma once

// The objectives behind `make_objective`, a file for each family. The traits pick the family, and
// the family picks the loss.

#include <cstddef>
#include <memory>
#include <vector>

#include "objective/objective.hpp"

namespace boostbin {

/// Stands in for a mean or a class frequency of zero, whose margin would be infinite.
constexpr double least_mean = 1e-12;

std::unique_ptr<Objective> make_regression(const TaskParameters& task, const Targets& targets);
std::unique_ptr<Objective> make_log_link(const TaskParameters& task, const Targets& targets);
std::unique_ptr<Objective> make_classification(const TaskParameters& task, const Targets& targets,
                                               size_t classes);
std::unique_ptr<Objective> make_ranking(const TaskParameters& task, const Targets& targets);
std::unique_ptr<Objective> make_survival(const TaskParameters& task, const Targets& targets);

std::vector<double> weight_by_class(const Targets& targets, size_t classes);

}  // namespace boostbin
