#include "runtime/stage_timer.hpp"

#include <algorithm>
#include <array>

#include "runtime/log.hpp"

namespace boostbin {
namespace {

struct StageTotal {
  std::string_view stage;
  double seconds = 0;
};

/// In the order of first use. A fixed table, so that a destructor never allocates.
auto& stage_totals() {
  thread_local std::array<StageTotal, 32> totals;
  return totals;
}

}  // namespace

void StageTimer::next(std::string_view stage) {
  const auto total = std::ranges::find_if(stage_totals(), [&](const StageTotal& known) {
    return known.stage == stage_ || known.stage.empty();
  });
  if (total != stage_totals().end()) *total = {stage_, total->seconds + watch_.seconds()};
  stage_ = stage;
  watch_ = {};
}

void log_stage_times() {
  for (const auto& [stage, seconds] : stage_totals()) {
    if (!stage.empty()) log::detail("{:>8.3f} s  {}", seconds, stage);
  }
  stage_totals() = {};
}

}  // namespace boostbin
