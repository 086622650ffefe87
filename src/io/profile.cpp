#include "io/profile.hpp"

#include <algorithm>
#include <cmath>

#include "io/limits.hpp"
#include "io/plain_decimals.hpp"

namespace boostbin {

void TextCounts::count(const Cells& cells, std::string_view column, const CellReader& reader) {
  std::string scratch;
  for (size_t row = 0; row < cells.size(); ++row) {
    const std::string_view text = cell_text(cells[row], scratch);
    if (const uint32_t code = texts_.find(text); code != Dictionary::absent) {
      ++rows_[code];
    } else if (reader.is_missing(text)) {
      ++gaps_;
    } else {
      check_text(cells[row], column);
      add(text, 1);
    }
  }
}

void TextCounts::merge(const TextCounts& other) {
  gaps_ += other.gaps_;
  if (other.overflowed_ && !overflowed_) thin_out();
  for (uint32_t code = 0; code < other.texts_.size(); ++code) {
    add(other.texts_[code], other.rows_[code]);
  }
}

bool TextCounts::wants(std::string_view text) const {
  return !overflowed_ || hash_text(text) % thinning == 0;
}

void TextCounts::add(std::string_view text, uint32_t rows) {
  if (!wants(text)) return;
  const uint32_t code = texts_.add(text);
  rows_.resize(texts_.size());
  rows_[code] += rows;
  const bool is_full =
      texts_.size() > max_column_categories || texts_.bytes() > max_column_category_bytes;
  if (is_full && !overflowed_) thin_out();
}

void TextCounts::thin_out() {
  TextCounts thinned;
  thinned.overflowed_ = true;
  thinned.merge(*this);
  *this = std::move(thinned);
}

void NumberCounts::merge(const NumberCounts& other) {
  gaps += other.gaps;
  strays += other.strays;
  has_decimal_comma = has_decimal_comma || other.has_decimal_comma;
}

void CountingCheck::see(std::span<const double> values, uint32_t first_row) {
  for (size_t row = 0; row < values.size() && least_start_ >= most_start_; ++row) {
    const double start = values[row] - static_cast<double>(first_row + row);
    const bool is_whole = std::isfinite(start) && start == std::floor(start);
    least_start_ =
        is_whole ? std::min(least_start_, start) : -std::numeric_limits<double>::infinity();
    most_start_ = is_whole ? std::max(most_start_, start) : std::numeric_limits<double>::infinity();
  }
}

void CountingCheck::merge(const CountingCheck& other) {
  least_start_ = std::min(least_start_, other.least_start_);
  most_start_ = std::max(most_start_, other.most_start_);
}

void LargeNumbers::see(uint32_t column, double value) {
  // Where numbers collapse at all, some of this many do.
  constexpr size_t most = size_t{1} << 17;
  const bool is_large = std::abs(value) >= exact_float_limit && value == std::floor(value);
  if (is_large && seen_.size() < most) seen_.emplace_back(column, value);
}

void LargeNumbers::merge(const LargeNumbers& other) {
  seen_.insert(seen_.end(), other.seen_.begin(), other.seen_.end());
}

std::vector<LargeNumbers::Collapse> LargeNumbers::collapses() {
  std::ranges::sort(seen_);
  std::vector<Collapse> found;
  for (size_t index = 1; index < seen_.size(); ++index) {
    const auto [column, value] = seen_[index];
    const auto [column_before, before] = seen_[index - 1];
    const bool collapse = column == column_before && value != before &&
                          static_cast<float>(value) == static_cast<float>(before);
    if (collapse && (found.empty() || found.back().column != column)) {
      found.push_back({column, before, value});
    }
  }
  return found;
}

}  // namespace boostbin
