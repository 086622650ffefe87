#pragma once

// How much memory a run needs under `memory_limit`. The pager keeps the rows within any limit, so
// the least limit is set by all that is not rows.

#include <cstddef>
#include <cstdint>
#include <memory>

#include "binning/cut_matrix.hpp"
#include "boostbin/parameters.hpp"
#include "features/problem.hpp"
#include "model/model.hpp"
#include "runtime/pager.hpp"
#include "tree/device.hpp"

namespace boostbin {

/// Null without `memory_limit`.
std::unique_ptr<Pager> open_pager(const MachineParameters& machine);

/// Before the training rows are binned: throws `ResourceError` with the least limit that would do,
/// if that is above the one given.
void require_room(const Parameters& parameters, const Model& start, const CutMatrix& cuts,
                  uint32_t rows, const Device& device);

/// Once `auto` has chosen: throws if trees of that number and size will leave the rows no room.
void require_room_for_choice(const Parameters& chosen, const Problem& problem,
                             const Device& device);

/// Watches the trees, whose sizes were only estimated.
class RoomToGrow {
 public:
  explicit RoomToGrow(size_t last_round) : last_round_(last_round) {}

  /// After a round: throws if they have left the rows no room.
  void require(const Model& model);

 private:
  size_t last_round_;
  size_t trees_seen_ = 0;
  size_t bytes_ = 0;
};

/// At the end, in case an estimate was wrong.
void warn_if_limit_was_passed();

}  // namespace boostbin
