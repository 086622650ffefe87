#include "read/infer/profile.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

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
  if (other.thinning_ > thinning_) thin_out(other.thinning_);
  for (uint32_t code = 0; code < other.texts_.size(); ++code) {
    add(other.texts_[code], other.rows_[code]);
  }
}

void TextCounts::save(ByteWriter& out) const {
  out.put(missing_count_);
  for (const uint32_t rows : code_rows_) out.put(rows);
  out.put(thinning_);
  out.put_array(rows_);
  out.put_names(texts_.names());
}

void TextCounts::merge(ByteReader& saved) {
  TextCounts other;
  other.missing_count_ = saved.get<uint64_t>();
  for (uint32_t& rows : other.code_rows_) rows = saved.get<uint32_t>();
  other.thinning_ = saved.get<uint64_t>();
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
  if (overflowed() && hash_text(text) % thinning_ != 0) return;
  const uint32_t code = texts_.add(text);
  rows_.resize(texts_.size());
  rows_[code] += rows;
  const bool is_full =
      texts_.size() > max_column_categories || texts_.bytes() > max_column_category_bytes;
  if (is_full) thin_out(8 * thinning_);
}

void TextCounts::thin_out(uint64_t thinning) {
  TextCounts thinned;
  thinned.thinning_ = thinning;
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

}  // namespace boostbin
