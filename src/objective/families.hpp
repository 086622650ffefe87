#pragma once

// The objectives behind `make_objective`, a file for each family.

#include <cstddef>
#include <memory>
#include <vector>

#include "objective/objective.hpp"

namespace boostbin {

/// Stands in for a mean or a class share of zero, whose margin would be infinite.
constexpr double least_mean = 1e-12;

// regression.cpp
std::unique_ptr<Objective> make_squared(const Targets& targets);
std::unique_ptr<Objective> make_absolute(const Targets& targets);
std::unique_ptr<Objective> make_huber(const Targets& targets, double delta);
std::unique_ptr<Objective> make_quantile(const Targets& targets,
                                         const std::vector<double>& quantiles);

// log_link.cpp: Poisson at power 1, gamma at 2, and Tweedie between.
std::unique_ptr<Objective> make_log_link(const Targets& targets, double power);

// classification.cpp
std::unique_ptr<Objective> make_binary(const Targets& targets);
std::unique_ptr<Objective> make_multiclass(const Targets& targets, size_t classes);
std::vector<double> weight_by_class(const Targets& targets, size_t classes);

// ranking.cpp
std::unique_ptr<Objective> make_lambdarank(const Targets& targets);

// survival.cpp
std::unique_ptr<Objective> make_cox(const Targets& targets);

}  // namespace boostbin
