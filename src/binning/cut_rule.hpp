#pragma once

// Where a column's cuts go, given its sorted sample. Most bins have equal weight. Towards either
// end they shrink geometrically, as in a t-digest (Dunning and Ertl 2019), so that a rule about the
// last few rows, such as one for fraud, finds a cut near its threshold.

#include <cstdint>

#include "base/host_device.hpp"

namespace boostbin {

/// A sample in rising order, with one entry for each distinct value.
struct DistinctValues {
  const float* values = nullptr;
  const uint64_t* weights = nullptr;
  uint32_t count = 0;

  /// An edge that has the entry `above`, and those after it, above it: midway where floats allow.
  [[nodiscard]] BOOSTBIN_HOST_DEVICE float edge_below(uint32_t above) const {
    const auto middle = static_cast<float>((double{values[above - 1]} + double{values[above]}) / 2);
    return middle < values[above] ? middle : values[above - 1];
  }
};

/// Places the cuts of a sample that has more values than bins.
class CutRule {
 public:
  /// No value counts for more than two bins: that is enough to set it apart, and leaves the other
  /// bins to the values that need them.
  BOOSTBIN_HOST_DEVICE CutRule(const DistinctValues& sample, uint32_t bins)
      : sample_(sample), bins_(bins) {
    // Capping weights lowers the total and so the cap.
    constexpr int most_passes = 32;
    for (int pass = 1;; ++pass) {
      uint64_t heaviest = 0;
      total_ = 0;
      for (uint32_t index = 0; index < sample.count; ++index) {
        const uint64_t own = weight(index);
        heaviest = own > heaviest ? own : heaviest;
        lightest_ = own < lightest_ ? own : lightest_;
        total_ += own;
      }
      const uint64_t two_bins = (2 * total_ / bins) + 1;
      if (heaviest <= two_bins + (two_bins / 16) || pass == most_passes) break;
      cap_ = two_bins;
    }
  }

  BOOSTBIN_HOST_DEVICE uint32_t place(float* cuts) const {
    const Tail low = affordable_tail(false);
    const Tail high = affordable_tail(true);
    cut_tail(false, low.coarseness, cuts);
    uint32_t count = low.cuts;

    // A value falls in the bin that holds the middle of its weight.
    const uint32_t bins = bins_ - low.cuts - high.cuts;
    const double bins_per_weight =
        static_cast<double>(bins) / static_cast<double>(total_ - low.weight - high.weight);
    uint32_t previous_bin = 0;
    uint64_t before = 0;
    for (uint32_t index = low.entries; index < sample_.count - high.entries; ++index) {
      const double middle = static_cast<double>((2 * before) + weight(index)) / 2;
      const auto bin = static_cast<uint32_t>(middle * bins_per_weight);
      if (index > low.entries && bin != previous_bin && bin < bins) {
        cuts[count++] = sample_.edge_below(index);
      }
      previous_bin = bin;
      before += weight(index);
    }

    if (high.cuts > 0) cut_tail(true, high.coarseness, cuts + count + high.cuts - 1);
    return count + high.cuts;
  }

 private:
  /// The bins at one end.
  struct Tail {
    int coarseness = 0;
    uint32_t cuts = 0;
    uint32_t entries = 0;
    uint64_t weight = 0;
  };

  [[nodiscard]] BOOSTBIN_HOST_DEVICE uint64_t weight(uint32_t index) const {
    return sample_.weights[index] < cap_ ? sample_.weights[index] : cap_;
  }

  /// The finest tail that takes no more than about a tenth of the bins.
  [[nodiscard]] BOOSTBIN_HOST_DEVICE Tail affordable_tail(bool is_high) const {
    const uint32_t most_cuts = bins_ < 7 ? 0 : (bins_ / 10) + 1;
    for (int coarseness = 0;; ++coarseness) {
      const Tail tail = cut_tail(is_high, coarseness, nullptr);
      if (tail.cuts <= most_cuts) return tail;
    }
  }

  /// Goes inwards until a bin would be as heavy as an ordinary one. At its finest, a bin has three
  /// rows, or a third of the weight beyond it. Any `cuts` are written from the outermost one's
  /// place.
  BOOSTBIN_HOST_DEVICE Tail cut_tail(bool is_high, int coarseness, float* cuts) const {
    const uint64_t ordinary = total_ / bins_;
    const uint64_t least = (3 * lightest_) << (coarseness / 2);
    const uint64_t sixths = coarseness < 10 ? 2 + coarseness : 12;
    Tail tail{.coarseness = coarseness};
    uint64_t wanted = least;
    uint64_t in_bin = 0;
    for (uint32_t entries = 1; wanted < ordinary && entries <= sample_.count / 3; ++entries) {
      const uint32_t index = is_high ? sample_.count - entries : entries - 1;
      if (weight(index) >= ordinary) break;
      in_bin += weight(index);
      if (in_bin < wanted) continue;
      if (cuts != nullptr) {
        *(is_high ? cuts - tail.cuts : cuts + tail.cuts) =
            sample_.edge_below(is_high ? index : index + 1);
      }
      tail = {coarseness, tail.cuts + 1, entries, tail.weight + in_bin};
      in_bin = 0;
      const uint64_t grown = tail.weight * sixths / 6;
      wanted = grown > least ? grown : least;
    }
    return tail;
  }

  DistinctValues sample_;
  uint32_t bins_;
  uint64_t cap_ = ~uint64_t{0};
  uint64_t lightest_ = ~uint64_t{0};
  uint64_t total_ = 0;
};

/// Writes fewer than `bins` cuts and returns their number. Few values get a bin each.
BOOSTBIN_HOST_DEVICE uint32_t place_cuts(const DistinctValues& sample, uint32_t bins, float* cuts) {
  if (sample.count > bins) return CutRule(sample, bins).place(cuts);
  for (uint32_t index = 1; index < sample.count; ++index)
    cuts[index - 1] = sample.edge_below(index);
  return sample.count == 0 ? 0 : sample.count - 1;
}

}  // namespace boostbin
