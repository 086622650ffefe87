#pragma once

// One column's weighted quantile sketch, by priority sampling (Duffield, Lund and Thorup 2007).
//
// A column of few values is counted exactly. In any other, a row's priority is its weight over a
// uniform draw keyed by its number, and the sample is every entry whose priority reaches the lowest
// floor at which the sample fits. So it does not depend on the order of rows, and sketches merge by
// taking the higher floor. Priorities are kept as levels, two for each doubling. Zeros are only
// counted, so a sparse file gives what a dense one does and a rare column keeps all its entries.
// The most extreme of the entries left out are kept too, so the tails are exact at any size.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/bytes.hpp"
#include "binning/binner.hpp"
#include "binning/extremes.hpp"
#include "binning/value_counts.hpp"

namespace boostbin {

using PriorityLevel = uint16_t;

PriorityLevel priority_level(uint32_t row, float weight);

/// Cells of one column, each with its row's level and, if rows have them, weight.
struct SketchCells {
  std::span<const float> values;
  const PriorityLevel* levels = nullptr;
  const float* weights = nullptr;

  [[nodiscard]] float weight(size_t index) const { return weights != nullptr ? weights[index] : 1; }
};

struct SketchLimits {
  /// The bins for numbers.
  uint32_t bins = 0;
  /// The most entries in a sample.
  size_t capacity = 0;
};

class alignas(64) ColumnSketch {
 public:
  /// `absent` is the value of the cells that never come: 0 or NaN.
  explicit ColumnSketch(float absent) : absent_is_zero_(absent == 0) {}

  void add(const SketchCells& cells, const SketchLimits& limits);

  void prefetch() const {
    __builtin_prefetch(&stored_, 1);
    __builtin_prefetch(&levels_, 1);
  }

  [[nodiscard]] bool has_many_values() const { return !counts_; }

  /// A column that repeats a few values for long stops sampling, which would only waste memory.
  /// If it then turns out to have many, all its cells must come again, to `add_again`.
  [[nodiscard]] bool must_see_again() const { return has_many_values() && stopped_sampling_; }
  void add_again(const SketchCells& cells, const SketchLimits& limits);

  /// Ranks merge their counts first, since those decide which samples are wanted.
  void save_counts(ByteWriter& out) const;
  void merge_counts(ByteReader& saved, const SketchLimits& limits);
  void clear_counts();
  void save_sample(ByteWriter& out) const;
  void merge_sample(ByteReader& saved, const SketchLimits& limits);
  void clear_sample();

  struct Mode {
    float value = 0;
    uint32_t rows = 0;
  };
  /// The most frequent value, NaN if that is missing. Among many values only 0 and NaN compete.
  [[nodiscard]] Mode mode(uint32_t rows) const;

  /// Gives up the sample. `rows` includes those whose cells never came.
  ColumnSample take_sample(uint32_t rows, const SketchLimits& limits);

 private:
  void count(std::span<const float> values, uint32_t bins);
  void shrink_to(size_t capacity);
  void drop_below_floor();
  void leave_out(float value, float weight);
  void leave_out_extremes(const SketchCells& cells);
  /// Removes the sample's entries that lie where every entry is known, and returns all those known.
  std::vector<Extremes::Entry> take_tails();
  [[nodiscard]] uint32_t zeros(uint32_t rows) const {
    return absent_is_zero_ ? rows - stored_ - missing_count_ : zeros_;
  }

  uint32_t zeros_ = 0;
  uint32_t missing_count_ = 0;
  /// Cells that are neither zero nor missing.
  uint32_t stored_ = 0;
  bool absent_is_zero_;
  bool stopped_sampling_ = false;
  PriorityLevel floor_ = 0;
  std::optional<ValueCounts> counts_ = ValueCounts();
  RowVector<float> values_;
  RowVector<PriorityLevel> levels_;
  RowVector<float> weights_;
  /// Of the entries that are not in the sample. Null while there are none.
  struct LeftOut {
    Extremes high;
    /// Holds negated values.
    Extremes low;
  };
  std::unique_ptr<LeftOut> left_out_;
};

}  // namespace boostbin
