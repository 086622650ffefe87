#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <utility>

#include "data/targets.hpp"

namespace boostbin {

/// Gathers the targets of runs of rows, which come from several threads in any order.
class TargetsBuilder {
 public:
  explicit TargetsBuilder(uint32_t rows) : rows_(rows) {}

  void add(const Targets& some, uint32_t first_row) {
    place(some.labels, first_row, all_.labels);
    place(some.weights, first_row, all_.weights, 1.0F);
    place(some.offsets, first_row, all_.offsets);
    place(some.groups, first_row, all_.groups);
    place(some.events, first_row, all_.events);
    place(some.units, first_row, all_.units);
    place(some.times, first_row, all_.times);
  }

  Targets finish() && { return std::move(all_); }

 private:
  template <typename Values>
  void place(const Values& some, uint32_t first_row, Values& all,
             typename Values::value_type neutral = {}) {
    if (some.empty()) return;
    {
      const std::scoped_lock lock(mutex_);
      all.resize(rows_, neutral);
    }
    std::ranges::copy(some, all.begin() + first_row);
  }

  uint32_t rows_;
  std::mutex mutex_;
  Targets all_;
};

}  // namespace boostbin
