#pragma once

// What the Cox objective and the survival metrics share. A row is at risk at every time up to and
// including its own, so tied events face the same rows (Breslow 1974).

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "data/targets.hpp"

namespace boostbin {

/// Without an event column, no row is censored.
inline bool has_event(const Targets& targets, size_t row) {
  return targets.events.empty() || targets.events[row] != 0;
}

/// The rows at risk under one set of margins.
struct Risks {
  /// The largest margin. Risks are relative to it, so that none overflows.
  double top_margin = 0;
  /// For each row, its weight times its relative risk.
  std::vector<double> of_row;
  /// For each time, the sum over the rows then at risk.
  std::vector<double> at_time;
};

/// Times are the distinct labels, numbered from the latest.
class RiskSets {
 public:
  explicit RiskSets(const Targets& targets);

  [[nodiscard]] size_t times() const { return events_.size(); }
  [[nodiscard]] size_t time_of(size_t row) const { return time_of_row_[row]; }
  /// The weight of the events seen at `time`.
  [[nodiscard]] double events(size_t time) const { return events_[time]; }
  [[nodiscard]] Risks risks(std::span<const double> margins) const;

 private:
  const Targets& targets_;
  std::vector<uint32_t> time_of_row_;
  std::vector<double> events_;
};

}  // namespace boostbin
