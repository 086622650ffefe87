#pragma once

// The search behind `tune`: a local search whose trials are measured a fold at a time, so that a
// poor one is given up early, by the median stopping rule (Golovin et al. 2017).

#include <cstddef>
#include <optional>

#include "boostbin/select.hpp"
#include "runtime/stage_timer.hpp"
#include "selection/study.hpp"

namespace boostbin {

struct Tuned {
  /// Those that were finished or given up.
  size_t trials = 0;
  double first_value = 0;
  double best_value = 0;
  /// None while the first trial, which is the study's own plan, is the best.
  std::optional<Plan> best;
};

/// The budget's seconds are read from `watch`. An interrupt ends the search, and is left pending.
Tuned search_settings(const Study& study, const Budget& budget, const Stopwatch& watch);

}  // namespace boostbin
