#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "tree/grower.hpp"

namespace boostbin {

/// A leaf's Newton step, from its sums.
class LeafStep {
 public:
  LeafStep(const TreeParameters& settings, SumScales scales);

  double operator()(LeafSums sums) const {
    return unit_ * rules_.value({sums.gradient, std::max(sums.hessian, least_hessian_)}, {});
  }

 private:
  SplitRules rules_;
  /// No split has seen to it that these rows have some weight.
  int64_t least_hessian_;
  double unit_;
};

/// Collective. Each leaf's step from all the rows of the turn, for a tree that was grown on a
/// sample of them.
std::vector<double> steps_of_all_rows(Backend& backend, const GrownTree& tree,
                                      const Quantiser& quantiser, const TreeParameters& settings,
                                      const Targets& targets);

/// Gives each leaf its refitted step, moved as far as the monotone constraints and `max_step`
/// (0 for none) demand. The bounds found during growth are no use here: they are in the scale of
/// the gradients, which for a quantile has nothing to do with the label's.
void adopt_steps(Grown& grown, std::span<const double> steps, std::span<const int8_t> directions,
                 double max_step);

}  // namespace boostbin
