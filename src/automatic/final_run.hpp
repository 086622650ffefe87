#pragma once

// From trials to the run on all rows, which takes smaller steps and bears larger trees.

#include <cstddef>
#include <span>
#include <vector>

#include "automatic/work.hpp"
#include "boosting/pacer.hpp"
#include "config/plan.hpp"

namespace boostbin {

struct FinalMember {
  /// All is chosen but its rate and rounds.
  Plan plan;
  /// Rounds times rate.
  double distance = 0;
  TableShape shape;
  /// A rate that did better in trials than the usual one, or 0.
  double proven_rate = 0;
};

struct FinalRun {
  Allowance allowance;
  /// The table's, not counting words.
  size_t columns = 0;
  /// If other rows watch the run, they pick the round, and the distance only sets a generous limit.
  bool is_watched = false;
  /// How many times its rounds are grown again afterwards.
  double refits = 0;
  double search_work = 0;
};

/// Collective. Chooses each member's rate and rounds, and makes one plan of them.
Plan plan_final_run(std::vector<FinalMember> members, const FinalRun& run, Pacer& pacer);

}  // namespace boostbin
