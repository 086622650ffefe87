#include "read/infer/labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "read/cells/classes.hpp"
#include "text/limits.hpp"
#include "text/missing_words.hpp"
#include "text/names.hpp"

namespace boostbin {
namespace {

using Counts = LabelProfile::Counts;
constexpr std::array label_counts{&Counts::all, &Counts::text, &Counts::zero, &Counts::small,
                                  &Counts::fractional};

}  // namespace

void LabelProfile::see(const Cells& cells, std::span<const double> values,
                       const std::string& column, size_t file) {
  const uint64_t file_bit = uint64_t{1} << (file % 64);
  Counts rows = rows_;
  rows.all += values.size();
  for (const double value : values) {
    rows.text += std::isnan(value) ? 1 : 0;
    rows.zero += value == 0 ? 1 : 0;
    rows.small += value >= 1 && value <= 5 ? 1 : 0;
    rows.fractional += value > std::floor(value) ? 1 : 0;
  }
  rows_ = rows;
  std::string scratch;
  if (!has_many()) spellings_.find_all(cells, codes_);
  for (size_t row = 0; row < values.size() && !has_many(); ++row) {
    if (codes_[row] != Dictionary::absent) {
      files_[codes_[row]] |= file_bit;
      continue;
    }
    check_text(cells[row], column);
    add(cell_text(cells[row], scratch), values[row], file_bit);
  }
}

void LabelProfile::add(std::string_view spelling, double value, uint64_t files) {
  const uint32_t code = spellings_.add(spelling);
  if (code == values_.size()) {
    values_.push_back(value);
    files_.push_back(0);
  }
  files_[code] |= files;
}

void LabelProfile::merge(const LabelProfile& other) {
  for (const auto count : label_counts) rows_.*count += other.rows_.*count;
  for (uint32_t code = 0; code < other.values_.size(); ++code) {
    add(other.spellings_[code], other.values_[code], other.files_[code]);
  }
}

void LabelProfile::save(ByteWriter& out) const {
  for (const auto count : label_counts) out.put(rows_.*count);
  out.put_names(spellings_.names());
  for (uint32_t code = 0; code < values_.size(); ++code) {
    out.put(values_[code]);
    out.put(files_[code]);
  }
}

void LabelProfile::merge(ByteReader& saved) {
  for (const auto count : label_counts) rows_.*count += saved.get<uint64_t>();
  for (const std::string& spelling : saved.get_names()) {
    const auto value = saved.get<double>();
    add(spelling, value, saved.get<uint64_t>());
  }
}

bool LabelProfile::has_many() const { return values_.size() > max_label_classes; }

bool LabelProfile::has_few() const { return !has_many() && distinct().size() <= 30; }

bool LabelProfile::may_hold_missing() const {
  if (has_many()) return true;
  Names others = spellings_.names();
  std::erase_if(
      others, [](const std::string& name) { return std::ranges::count(missing_codes, name) != 0; });
  return std::ranges::any_of(missing_codes, [&](std::string_view code) {
    return spellings_.find(code) != Dictionary::absent && !is_code_among(code, others, false);
  });
}

Names LabelProfile::distinct() const {
  // `0.5` and `0.50` are one class, written by two tools, unless some file has both.
  std::map<double, uint64_t> files_of_number;
  std::set<double> spelt_apart;
  for (uint32_t code = 0; code < values_.size(); ++code) {
    if (std::isnan(values_[code])) continue;
    uint64_t& files = files_of_number[values_[code]];
    if ((files & files_[code]) != 0) spelt_apart.insert(values_[code]);
    files |= files_[code];
  }
  // Classes sort as numbers if all are, and else by name ignoring case.
  using Class = std::tuple<double, std::string, std::string>;
  std::map<std::string, Class> by_code;
  for (uint32_t code = 0; code < values_.size(); ++code) {
    const std::string name = class_name(spellings_[code], values_[code]);
    const Class own{rows_.text == 0 ? values_[code] : 0, folded_name(name), name};
    const bool is_by_name = std::isnan(values_[code]) || spelt_apart.contains(values_[code]);
    const std::string key = is_by_name ? class_code(name) : fmt::format("{}", values_[code] + 0.0);
    Class& kept = by_code.try_emplace(key, own).first->second;
    const std::string& kept_name = std::get<2>(kept);
    if (std::pair(name.size(), name) < std::pair(kept_name.size(), kept_name)) kept = own;
  }
  std::set<Class> sorted;
  for (const auto& [code, kept] : by_code) sorted.insert(kept);
  Names names;
  for (const auto& [value, folded, name] : sorted) names.push_back(name);
  return names;
}

}  // namespace boostbin
