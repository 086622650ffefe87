#include "read/infer/profile.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "read/cells/plain_decimals.hpp"
#include "text/limits.hpp"

namespace boostbin {

void TextCounts::count(const Cells& cells, std::string_view column, const CellReader& reader) {
  std::string scratch;
  thread_local std::vector<uint32_t> codes;
  texts_.find_all(cells, codes);
  for (const uint32_t code : codes) {
    if (code != Dictionary::absent) ++rows_[code];
  }
  // New texts come last, since adding one may renumber the others.
  for (size_t row = 0; row < cells.size(); ++row) {
    if (codes[row] != Dictionary::absent) continue;
    const std::string_view text = cell_text(cells[row], scratch);
    if (reader.is_missing(text)) {
      ++missing_count_;
      const size_t code = std::ranges::find(missing_codes, text) - missing_codes.begin();
      if (code < code_rows_.size()) ++code_rows_[code];
    } else {
      check_text(cells[row], column);
      add(text, 1);
    }
  }
}

void TextCounts::merge(const TextCounts& other) {
  missing_count_ += other.missing_count_;
  std::ranges::transform(code_rows_, other.code_rows_, code_rows_.begin(), std::plus());
  if (other.overflowed_ && !overflowed_) thin_out();
  for (uint32_t code = 0; code < other.texts_.size(); ++code) {
    add(other.texts_[code], other.rows_[code]);
  }
}

void TextCounts::save(ByteWriter& out) const {
  out.put(missing_count_);
  for (const uint32_t rows : code_rows_) out.put(rows);
  out.put<uint8_t>(overflowed_ ? 1 : 0);
  out.put_array(rows_);
  out.put_names(texts_.names());
}

void TextCounts::merge(ByteReader& saved) {
  TextCounts other;
  other.missing_count_ = saved.get<uint64_t>();
  for (uint32_t& rows : other.code_rows_) rows = saved.get<uint32_t>();
  other.overflowed_ = saved.get<uint8_t>() != 0;
  other.rows_ = saved.get_array<uint32_t>();
  for (const std::string& text : saved.get_names()) other.texts_.add(text);
  merge(other);
}

uint64_t TextCounts::kept_rows() const {
  return std::reduce(rows_.begin(), rows_.end(), uint64_t{0});
}

void TextCounts::restore_codes() {
  if (std::ranges::max(code_rows_) == 0) return;
  const Names others = texts_.names();
  const uint64_t all_missing = missing_count_;
  for (size_t index = 0; index < code_rows_.size(); ++index) {
    const uint32_t rows = code_rows_[index];
    if (rows == 0 || !is_code_among(missing_codes[index], others, all_missing > rows)) continue;
    add(missing_codes[index], rows);
    missing_count_ -= std::exchange(code_rows_[index], 0);
  }
}

void TextCounts::add(std::string_view text, uint32_t rows) {
  constexpr uint64_t thinning = 64;
  if (overflowed_ && hash_text(text) % thinning != 0) return;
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
  missing_count += other.missing_count;
  strays += other.strays;
  has_unclear = has_unclear || other.has_unclear;
  has_bounds = has_bounds || other.has_bounds;
}

void UnitUse::see(std::span<const double> values, const CellReader::Tally& tally) {
  const size_t sizes =
      std::ranges::count_if(values, [](double value) { return std::abs(value) > 0; });
  merge({.has_unit = tally.with_unit != 0, .has_bare = sizes > tally.with_unit});
}

void UnitUse::merge(const UnitUse& other) {
  has_unit = has_unit || other.has_unit;
  has_bare = has_bare || other.has_bare;
}

bool LargeNumbers::watches(uint32_t column) const {
  // Where numbers collapse at all, some of this many distinct ones nearly always do.
  constexpr size_t most = size_t{1} << 17;
  return seen_.size() < most && !collapses_.contains(column);
}

void LargeNumbers::see(uint32_t column, double value) {
  const bool is_large = std::abs(value) >= exact_float_limit && value == std::floor(value);
  if (is_large && watches(column)) record(column, value);
}

void LargeNumbers::record(uint32_t column, double value) {
  const auto bits = std::bit_cast<uint32_t>(static_cast<float>(value));
  const double first = seen_.try_emplace((uint64_t{column} << 32) | bits, value).first->second;
  if (first != value) collapses_.try_emplace(column, Collapse{column, first, value});
}

void LargeNumbers::merge(const LargeNumbers& other) {
  collapses_.insert(other.collapses_.begin(), other.collapses_.end());
  for (const auto& [key, value] : other.seen_) record(key >> 32, value);
}

void LargeNumbers::save(ByteWriter& out) const {
  std::vector<uint32_t> columns;
  std::vector<double> values;
  for (const auto& [key, value] : seen_) {
    columns.push_back(key >> 32);
    values.push_back(value);
  }
  for (const auto& [column, collapse] : collapses_) {
    columns.insert(columns.end(), 2, column);
    values.insert(values.end(), {collapse.first, collapse.second});
  }
  out.put_array(columns);
  out.put_array(values);
}

void LargeNumbers::merge(ByteReader& saved) {
  const std::vector<uint32_t> columns = saved.get_array<uint32_t>();
  const std::vector<double> values = saved.get_array<double>();
  for (size_t index = 0; index < columns.size(); ++index) record(columns[index], values[index]);
}

std::vector<LargeNumbers::Collapse> LargeNumbers::collapses() const {
  std::vector<Collapse> found;
  found.reserve(collapses_.size());
  for (const auto& [column, collapse] : collapses_) found.push_back(collapse);
  return found;
}

}  // namespace boostbin
