#pragma once

#include <cstdint>

#include "runtime/cluster.hpp"
#include "runtime/row_vector.hpp"

namespace boostbin {

/// What is known of each row besides its features. A role that has no column is empty.
struct Targets {
  RowVector<double> labels;
  /// Finite and above zero.
  RowVector<float> weights;
  /// The offset plus the logarithm of the exposure.
  RowVector<double> offsets;
  /// Equal numbers mean the same query. They follow the byte order of the queries' names.
  RowVector<uint32_t> groups;
  /// 1 where the event was seen, 0 where the row is censored.
  RowVector<uint8_t> events;
  /// Rows with equal numbers lie in one fold.
  RowVector<uint32_t> units;
  /// A fold is learned only from earlier rows. No rows have both these and units.
  RowVector<double> times;
  /// A rank with no rows has every role empty, so a choice that leads to a collective call must not
  /// rest on that alone.
  Shard shard;

  [[nodiscard]] Cluster& cluster() const { return *shard.cluster; }
  /// With those of the other ranks.
  [[nodiscard]] uint32_t all_rows() const { return labels.size() + shard.other_rows(); }
};

}  // namespace boostbin
