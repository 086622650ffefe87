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

/// Zeros get at most the three bins' worth of weight past which more would change nothing.
void add_zeros(ColumnSample& sample, double zeros_for_each_stored, uint32_t bins) {
  uint64_t total = 0;
  for (size_t index = 0; index < sample.values.size(); ++index) total += sample.weight(index);
  const double fraction = std::min(zeros_for_each_stored, 3.0 / (bins - 2));
  auto left = static_cast<uint64_t>(std::ceil(fraction * static_cast<double>(total)));
  if (sample.weights.empty())
    sample.values.insert(sample.values.end(), std::exchange(left, 0), 0.0F);
  for (; left > 0; left -= sample.weights.back()) {
    sample.values.push_back(0);
    sample.weights.push_back(std::min<uint64_t>(left, std::numeric_limits<uint32_t>::max()));
  }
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
    if (!is_stored(cells.values[0])) return;
    if (cells.levels[0] < floor_) return leave_out(cells.values[0], cells.weight(0));
    values_.push_back(cells.values[0]);
    levels_.push_back(cells.levels[0]);
    if (cells.weights != nullptr) weights_.push_back(cells.weights[0]);
    return shrink_to(limits.capacity);
  }
  if (floor_ > 0) leave_out_extremes(cells);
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

void ColumnSketch::leave_out(float value, float weight) {
  if (!left_out_) left_out_ = std::make_unique<LeftOut>();
  left_out_->high.offer({value, weight});
  left_out_->low.offer({-value, weight});
}

void ColumnSketch::leave_out_extremes(const SketchCells& cells) {
  if (!left_out_) left_out_ = std::make_unique<LeftOut>();
  // Few runs have an extreme value, and asking that of a whole run is vectorised.
  constexpr size_t run = 32;
  for (size_t begin = 0; begin < cells.values.size(); begin += run) {
    const size_t end = std::min(begin + run, cells.values.size());
    const float high = left_out_->high.bar();
    const float low = -left_out_->low.bar();
    uint32_t extreme = 0;
#pragma omp simd reduction(| : extreme)
    for (size_t index = begin; index < end; ++index) {
      const float value = cells.values[index];
      extreme |= (static_cast<uint32_t>(value > high) | static_cast<uint32_t>(value < low)) &
                 static_cast<uint32_t>(value != 0);
    }
    for (size_t index = begin; extreme != 0 && index < end; ++index) {
      if (cells.levels[index] >= floor_ || !is_stored(cells.values[index])) continue;
      leave_out(cells.values[index], cells.weight(index));
    }
  }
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
    if (level < floor) leave_out(values_[index], weights_.empty() ? 1 : weights_[index]);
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
  const LeftOut none;
  const LeftOut& left_out = left_out_ ? *left_out_ : none;
  for (const Extremes* end : {&left_out.high, &left_out.low}) {
    out.put_count(end->entries().size());
    for (const auto [value, weight] : end->entries()) {
      out.put(value);
      out.put(weight);
    }
  }
}

void ColumnSketch::merge_sample(ByteReader& saved, const SketchLimits& limits) {
  floor_ = std::max(floor_, saved.get<PriorityLevel>());
  append_bytes(values_, bytes_of(saved.get_array<float>()));
  append_bytes(levels_, bytes_of(saved.get_array<PriorityLevel>()));
  append_bytes(weights_, bytes_of(saved.get_array<float>()));
  if (!left_out_) left_out_ = std::make_unique<LeftOut>();
  for (Extremes* end : {&left_out_->high, &left_out_->low}) {
    for (size_t left = saved.get_count(sizeof(Extremes::Entry)); left > 0; --left) {
      end->offer({saved.get<float>(), saved.get<float>()});
    }
  }
  drop_below_floor();
  shrink_to(limits.capacity);
}

void ColumnSketch::clear_sample() {
  values_ = RowVector<float>();
  levels_ = RowVector<PriorityLevel>();
  weights_ = RowVector<float>();
  left_out_.reset();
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

std::vector<Extremes::Entry> ColumnSketch::take_tails() {
  if (!left_out_) return {};
  left_out_->high.trim();
  left_out_->low.trim();
  const float high = left_out_->high.bar();
  const float low = -left_out_->low.bar();
  // So few were left out that the sample is as good as exact.
  if (low > high) return {};
  std::vector<Extremes::Entry> tails;
  for (const auto [value, weight] : left_out_->high.entries()) {
    if (value > high) tails.push_back({value, weight});
  }
  for (const auto [negated, weight] : left_out_->low.entries()) {
    if (-negated < low) tails.push_back({-negated, weight});
  }
  size_t size = 0;
  for (size_t index = 0; index < values_.size(); ++index) {
    if (values_[index] < low || values_[index] > high) {
      tails.push_back({values_[index], weights_.empty() ? 1 : weights_[index]});
      continue;
    }
    if (!weights_.empty()) weights_[size] = weights_[index];
    values_[size++] = values_[index];
  }
  values_.resize(size);
  if (!weights_.empty()) weights_.resize(size);
  return tails;
}

ColumnSample ColumnSketch::take_sample(uint32_t rows, const SketchLimits& limits) {
  ColumnSample sample;
  if (counts_) {
    for (const auto& entry : counts_->entries()) sample.values.push_back(entry.value);
    if (zeros(rows) > 0) sample.values.push_back(0);
    clear_sample();
    return sample;
  }
  shrink_to(limits.capacity);
  const bool is_weighted = !weights_.empty();
  // An entry lighter than the floor stands for those left out as well, but in the tails.
  const auto least = std::bit_cast<float>(uint32_t{floor_} << level_shift);
  const double unit = std::max(least, is_weighted ? std::ranges::max(weights_) : 1) * 0x1p-28;
  const auto whole = [&](float weight) { return static_cast<uint32_t>(std::ceil(weight / unit)); };
  const std::vector<Extremes::Entry> tails = take_tails();
  sample.values = std::exchange(values_, {});
  for (const float weight : weights_) sample.weights.push_back(whole(std::max(weight, least)));
  if (!tails.empty()) sample.usual_weight = whole(std::max(1.0F, least));
  for (const auto [value, weight] : tails) {
    sample.values.push_back(value);
    sample.weights.push_back(whole(weight));
  }
  clear_sample();
  // Where rows have weights, that of the zeros is not known, so they get a bin of their own.
  if (zeros(rows) > 0) {
    add_zeros(sample, is_weighted ? INFINITY : static_cast<double>(zeros(rows)) / stored_,
              limits.bins);
  }
  return sample;
}

}  // namespace boostbin
