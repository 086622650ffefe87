#pragma once

#include <cstddef>
#include <span>

#include "data/targets.hpp"

namespace boostbin {

/// The targets of all ranks, on the root, for work that must order or group all the rows. Other
/// ranks get none. A rank that is alone copies nothing. Construction is collective.
class WholeTargets {
 public:
  /// `own` outlives it.
  explicit WholeTargets(const Targets& own) : own_(own) {
    Cluster& cluster = own.cluster();
    if (cluster.is_alone()) return;
    gathered_ = {.labels = cluster.gather(own.labels),
                 .weights = cluster.gather(own.weights),
                 .offsets = cluster.gather(own.offsets),
                 .groups = cluster.gather(own.groups),
                 .events = cluster.gather(own.events)};
  }

  const Targets& operator*() const { return own_.cluster().is_alone() ? own_ : gathered_; }
  const Targets* operator->() const { return &**this; }

  /// Collective. Values for the rank's own rows, in `outputs` runs, become the same for all rows.
  /// The result lasts as long as `own` and `storage`.
  template <typename T>
  std::span<const T> gather(std::span<const T> own, size_t outputs, RowVector<T>& storage) const {
    if (own_.cluster().is_alone()) return own;
    const size_t rows = own_.labels.size();
    for (size_t output = 0; output < outputs; ++output) {
      const std::span run = own.subspan(output * rows, rows);
      append_bytes(storage, bytes_of(own_.cluster().gather(RowVector<T>(run.begin(), run.end()))));
    }
    return storage;
  }

 private:
  const Targets& own_;
  Targets gathered_;
};

}  // namespace boostbin
