#include "binning/column_sketch.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "base/random.hpp"

namespace boostbin {
namespace {

// A level is a float's exponent and first fraction bit.
constexpr int level_shift = 22;
constexpr size_t level_count = 512;

bool is_stored(float value) { return std::abs(value) > 0; }

/// Whole-number weights for a sample. An entry lighter than the floor stands for those left out.
RowVector<uint32_t> sample_weights(std::span<const float> weights, PriorityLevel floor) {
  const auto least = std::bit_cast<float>(uint32_t{floor} << level_shift);
  const double unit = std::max(least, std::ranges::max(weights)) * 0x1p-28;
  RowVector<uint32_t> whole(weights.size());
  std::ranges::transform(weights, whole.begin(), [&](float weight) {
    return static_cast<uint32_t>(std::ceil(std::max(weight, least) / unit));
  });
  return whole;
}

}  // namespace

PriorityLevel priority_level(uint32_t row, float weight) {
  constexpr RandomKey key = RandomKey(0).child(Purpose::sketch);
  const float draw = (static_cast<float>(key.bits(row)) + 1) * 0x1p-32F;
  return static_cast<PriorityLevel>(std::bit_cast<uint32_t>(weight / draw) >> level_shift);
}

void ColumnSketch::add(const SketchCells& cells, const SketchLimits& limits) {
  // Nearly every entry of a sparse file comes this way.
  if (cells.values.size() == 1 && stopped_sampling_ && counts_ && is_stored(cells.values[0])) {
    ++stored_;
    count(cells.values, limits.bins);
    return;
  }
  uint32_t zeros = 0;
  uint32_t stored = 0;
#pragma omp simd reduction(+ : zeros, stored)
  for (size_t index = 0; index < cells.values.size(); ++index) {
    zeros += cells.values[index] == 0 ? 1 : 0;
    stored += is_stored(cells.values[index]) ? 1 : 0;
  }
  zeros_ += zeros;
  stored_ += stored;
  missing_count_ += cells.values.size() - zeros - stored;

  if (counts_) count(cells.values, limits.bins);
  if (stopped_sampling_) return;
  constexpr size_t enough_repeats = 128;
  if (counts_ && stored_ > enough_repeats * counts_->size()) {
    stopped_sampling_ = true;
    clear_sample();
  } else {
    add_again(cells, limits);
  }
}

void ColumnSketch::count(std::span<const float> values, uint32_t bins) {
  for (const float value : values) {
    if (!is_stored(value)) continue;
    counts_->add(value);
    // One bin is held back for zero.
    if (counts_->size() >= bins) {
      counts_.reset();
      return;
    }
  }
}

void ColumnSketch::add_again(const SketchCells& cells, const SketchLimits& limits) {
  if (cells.values.size() == 1) {
    if (cells.levels[0] < floor_ || !is_stored(cells.values[0])) return;
    values_.push_back(cells.values[0]);
    levels_.push_back(cells.levels[0]);
    if (cells.weights != nullptr) weights_.push_back(cells.weights[0]);
    return shrink_to(limits.capacity);
  }
  size_t size = values_.size();
  values_.resize(size + cells.values.size());
  levels_.resize(values_.size());
  if (cells.weights != nullptr) weights_.resize(values_.size());
  // Writing every cell and advancing past those kept avoids a branch that cannot be predicted.
  const PriorityLevel floor = floor_;
  for (size_t index = 0; index < cells.values.size(); ++index) {
    values_[size] = cells.values[index];
    levels_[size] = cells.levels[index];
    if (cells.weights != nullptr) weights_[size] = cells.weights[index];
    size += static_cast<size_t>(cells.levels[index] >= floor) &
            static_cast<size_t>(is_stored(cells.values[index]));
  }
  values_.resize(size);
  levels_.resize(size);
  if (cells.weights != nullptr) weights_.resize(size);
  shrink_to(limits.capacity);
}

void ColumnSketch::shrink_to(size_t capacity) {
  if (values_.size() <= capacity) return;
  std::array<uint32_t, level_count> at_level{};
  for (const PriorityLevel level : levels_) ++at_level[level];
  for (size_t left = values_.size(); left > capacity;) left -= at_level[floor_++];
  drop_below_floor();
}

void ColumnSketch::drop_below_floor() {
  size_t size = 0;
  const PriorityLevel floor = floor_;
  for (size_t index = 0; index < values_.size(); ++index) {
    const PriorityLevel level = levels_[index];
    values_[size] = values_[index];
    levels_[size] = level;
    if (!weights_.empty()) weights_[size] = weights_[index];
    size += level >= floor ? 1 : 0;
  }
  values_.resize(size);
  levels_.resize(size);
  if (!weights_.empty()) weights_.resize(size);
}

void ColumnSketch::save_counts(ByteWriter& out) const {
  for (const uint32_t count : {zeros_, missing_count_, stored_}) out.put(count);
  for (const bool flag : {stopped_sampling_, has_many_values()}) out.put<uint8_t>(flag ? 1 : 0);
  const auto entries = counts_ ? counts_->entries() : std::vector<ValueCounts::Entry>();
  out.put_count(entries.size());
  for (const auto [value, count] : entries) {
    out.put(value);
    out.put(count);
  }
}

void ColumnSketch::merge_counts(ByteReader& saved, const SketchLimits& limits) {
  for (uint32_t* count : {&zeros_, &missing_count_, &stored_}) *count += saved.get<uint32_t>();
  if (saved.get<uint8_t>() != 0) {
    stopped_sampling_ = true;
    clear_sample();
  }
  if (saved.get<uint8_t>() != 0) counts_.reset();
  for (size_t left = saved.get_count(sizeof(ValueCounts::Entry)); left > 0; --left) {
    const ValueCounts::Entry entry{saved.get<float>(), saved.get<uint32_t>()};
    if (counts_) counts_->add(entry.value, entry.count);
  }
  if (counts_ && counts_->size() >= limits.bins) counts_.reset();
}

void ColumnSketch::clear_counts() {
  zeros_ = missing_count_ = stored_ = 0;
  counts_.emplace();
}

void ColumnSketch::save_sample(ByteWriter& out) const {
  out.put(floor_);
  out.put_array(values_);
  out.put_array(levels_);
  out.put_array(weights_);
}

void ColumnSketch::merge_sample(ByteReader& saved, const SketchLimits& limits) {
  floor_ = std::max(floor_, saved.get<PriorityLevel>());
  append_bytes(values_, bytes_of(saved.get_array<float>()));
  append_bytes(levels_, bytes_of(saved.get_array<PriorityLevel>()));
  append_bytes(weights_, bytes_of(saved.get_array<float>()));
  drop_below_floor();
  shrink_to(limits.capacity);
}

void ColumnSketch::clear_sample() {
  values_ = RowVector<float>();
  levels_ = RowVector<PriorityLevel>();
  weights_ = RowVector<float>();
  floor_ = 0;
}

ColumnSketch::Mode ColumnSketch::mode(uint32_t rows) const {
  Mode most{.value = 0, .rows = zeros(rows)};
  const uint32_t missing_count = rows - stored_ - zeros(rows);
  if (missing_count > most.rows) most = {std::numeric_limits<float>::quiet_NaN(), missing_count};
  if (!counts_) return most;
  for (const auto& [value, count] : counts_->entries()) {
    if (count > most.rows) most = {value, count};
  }
  return most;
}

ColumnSample ColumnSketch::take_sample(uint32_t rows, const SketchLimits& limits) {
  shrink_to(limits.capacity);
  ColumnSample sample{.values = std::exchange(values_, {})};
  const RowVector<float> weights = std::exchange(weights_, {});
  levels_ = RowVector<PriorityLevel>();

  if (counts_) {
    sample.values.clear();
    for (const auto& entry : counts_->entries()) sample.values.push_back(entry.value);
    if (zeros(rows) > 0) sample.values.push_back(0);
  } else if (weights.empty()) {
    // Zeros in their proportion, up to the three bins' worth past which more change nothing.
    const uint64_t in_proportion =
        ((uint64_t{zeros(rows)} * sample.values.size()) + stored_ - 1) / stored_;
    const uint64_t plenty = (3 * sample.values.size() / (limits.bins - 2)) + 1;
    sample.values.insert(sample.values.end(), std::min(in_proportion, plenty), 0.0F);
  } else {
    sample.weights = sample_weights(weights, floor_);
    if (zeros(rows) == 0) return sample;
    // The zeros' weight is not known, so they get plenty, and with it a bin of their own.
    uint64_t total = 0;
    for (const uint32_t weight : sample.weights) total += weight;
    for (uint64_t left = (3 * total / (limits.bins - 2)) + 1; left > 0;
         left -= sample.weights.back()) {
      sample.values.push_back(0);
      sample.weights.push_back(std::min<uint64_t>(left, std::numeric_limits<uint32_t>::max()));
    }
  }
  return sample;
}

}  // namespace boostbin
