#include "read/infer/row_numbers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "text/dictionary.hpp"
#include "text/names.hpp"

namespace boostbin {
namespace {

constexpr size_t sketch_size = 1024;

bool is_whole(double value) { return std::isfinite(value) && value == std::floor(value); }

/// In lower case. `PassengerId` and `passenger_id` both have two.
std::vector<std::string> words_of_name(std::string_view name) {
  std::vector<std::string> words;
  char before = ' ';
  const auto is_small = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  const auto is_in_word = [&](char letter) {
    return is_small(lower_ascii(letter)) || static_cast<uint8_t>(letter) >= 0x80;
  };
  for (const char letter : name) {
    if (is_in_word(letter)) {
      if (!is_in_word(before) || (is_small(before) && letter != lower_ascii(letter))) {
        words.emplace_back();
      }
      words.back() += lower_ascii(letter);
    }
    before = letter;
  }
  return words;
}

}  // namespace

Steps::Steps(std::span<const double> values, size_t restarts) {
  if (!values.empty()) first_ = values.front();
  for (size_t row = 0; row < values.size() && !is_broken_; ++row) {
    step_to(values[row]);
    ++rows_;
    is_broken_ = is_broken_ || !is_whole(last_) || std::min(rises_, falls_) > restarts;
  }
}

void Steps::step_to(double value) {
  const double step = value - std::exchange(last_, value);
  if (rows_ == 0) return;
  ++(step > 0 ? rises_ : falls_);
  ones_ += std::abs(step) == 1 ? 1 : 0;
  is_broken_ = is_broken_ || step == 0;
}

void Steps::merge(const Steps& later) {
  if (later.rows_ == 0) return;
  if (rows_ == 0) first_ = later.first_;
  step_to(later.first_);
  last_ = later.last_;
  rows_ += later.rows_;
  rises_ += later.rises_;
  falls_ += later.falls_;
  ones_ += later.ones_;
  is_broken_ = is_broken_ || later.is_broken_;
}

bool Steps::count_rows(size_t files) const {
  const uint64_t runs = std::min(rises_, falls_) + 1;
  return !is_broken_ && runs <= files && rows_ >= runs * identifier_rows &&
         ones_ >= std::max(identifier_rows / 3, rows_ / 20);
}

bool Steps::may_be_measures() const {
  const double mean_step = std::abs(last_ - first_) / rows_;
  return ones_ < rows_ / 2 && std::abs(std::min(first_, last_)) > 1 + (10 * mean_step);
}

bool Steps::may_be_times() const {
  constexpr std::array<std::pair<double, double>, 4> ranges{
      {{1500, 2200}, {1900'01, 2100'12}, {1900'01'01, 2100'12'31}, {1.1e9, 2.2e9}}};
  return std::ranges::any_of(ranges, [&](const auto& range) {
    return std::min(first_, last_) >= range.first && std::max(first_, last_) <= range.second;
  });
}

void DistinctSketch::see(std::span<const double> values) {
  for (const double value : values) {
    if (std::isnan(value)) continue;
    most_ = is_whole(value) && value >= 0 ? std::max(most_, value)
                                          : std::numeric_limits<double>::infinity();
    add(hash_text({reinterpret_cast<const char*>(&value), sizeof value}), 1);
  }
}

void DistinctSketch::add(uint64_t hash, uint32_t rows) {
  if (rows_.size() == sketch_size && hash > rows_.rbegin()->first) return;
  rows_[hash] += rows;
  if (rows_.size() > sketch_size) rows_.erase(std::prev(rows_.end()));
}

void DistinctSketch::merge(const DistinctSketch& other) {
  most_ = std::max(most_, other.most_);
  for (const auto& [hash, rows] : other.rows_) add(hash, rows);
}

void DistinctSketch::save(ByteWriter& out) const {
  out.put(most_);
  out.put_count(rows_.size());
  for (const auto& [hash, rows] : rows_) {
    out.put(hash);
    out.put(rows);
  }
}

void DistinctSketch::merge(ByteReader& saved) {
  most_ = std::max(most_, saved.get<double>());
  for (size_t left = saved.get_count(1); left > 0; --left) {
    const auto hash = saved.get<uint64_t>();
    add(hash, saved.get<uint32_t>());
  }
}

bool DistinctSketch::could_number(uint32_t rows) const {
  uint64_t sampled = 0;
  for (const auto& [hash, count] : rows_) sampled += count;
  return sampled >= identifier_rows && rows_.size() * 100 > sampled * 95 &&
         most_ <= std::max(1e7, 100.0 * rows);
}

NameHint hint_of_name(std::string_view name) {
  const std::vector<std::string> words = words_of_name(name);
  if (words.empty()) return name == "#" ? NameHint::identifier : NameHint::none;
  std::string whole;
  for (const std::string& word : words) whole += word;
  if (is_listed(words.back(), " id uid idx ") || words.front() == "id" ||
      is_listed(whole,
                " index unnamed key no nr row rowid rowno rownum rownumber rownames rowindex"
                " serial serialno slno sno srno recordno recordnumber ")) {
    return NameHint::identifier;
  }
  const auto is_time = [](const std::string& word) {
    const bool is_plural = word.size() > 2 && word.ends_with('s');
    return is_listed(std::string_view(word).substr(0, word.size() - (is_plural ? 1 : 0)),
                     " year yr age quarter month week day date hour minute second time timestamp"
                     " period season ");
  };
  return std::ranges::any_of(words, is_time) ? NameHint::time : NameHint::none;
}

}  // namespace boostbin
