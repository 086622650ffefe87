#pragma once

// The memory budget of a run under `memory_limit`. The pager keeps the rows within any limit, so
// the least limit is set by all that is not rows. Each check throws `ResourceError` with a limit
// that would pass it, and does nothing without a pager.

#include <cstddef>
#include <cstdint>
#include <memory>

#include "binning/cut_matrix.hpp"
#include "config/plan.hpp"
#include "features/problem.hpp"
#include "model/model.hpp"
#include "runtime/pager.hpp"
#include "tree/device.hpp"

namespace boostbin {

/// Refuses, by name, what cannot run under `memory_limit` or on several ranks.
void check_scale(const Parameters& parameters, ObjectiveKind objective, const Cluster& cluster);

/// Null without `memory_limit`.
std::unique_ptr<Pager> open_pager(const MachineParameters& machine);

/// Before the training rows are binned: the lower bound that holds however small the new trees are.
void require_memory(const Parameters& parameters, const Model& start, const CutMatrix& cuts,
                    uint32_t rows, const Device& device);

/// The tables behind target encodings are made within no round, and are not paged.
void require_memory_to_encode(const Plan& plan, const Problem& problem);

/// Measures, after each round, whether the trees have left the rows enough.
class TreeMemory {
 public:
  explicit TreeMemory(size_t last_round) : last_round_(last_round) {}

  void check(const Model& model);

 private:
  size_t last_round_;
  size_t trees_seen_ = 0;
  size_t bytes_ = 0;
};

/// At the end, in case something grew between two checks.
void warn_if_limit_was_passed();

}  // namespace boostbin
