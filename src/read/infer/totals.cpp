#include "read/infer/totals.hpp"

#include <cmath>
#include <string>

namespace boostbin {

std::optional<std::string_view> word_for_total(const TextCounts& counts, size_t files) {
  for (const std::string_view word : total_words) {
    const uint32_t code = counts.texts().find(word);
    if (code != Dictionary::absent && counts.rows(code) <= files) return word;
  }
  return std::nullopt;
}

void mark_rows(const Cells& cells, std::string_view word, std::span<uint8_t> marks) {
  std::string scratch;
  for (size_t row = 0; row < cells.size(); ++row) {
    if (cell_text(cells[row], scratch) == word) marks[row] = 1;
  }
}

void ColumnSums::see(std::span<const double> values, std::span<const uint8_t> marks) {
  for (size_t row = 0; row < values.size(); ++row) {
    if (!std::isfinite(values[row]) || values[row] == 0) continue;
    (marks[row] != 0 ? marked_ : others_) += values[row];
    terms_ += marks[row] != 0 ? 0 : 1;
  }
}

void ColumnSums::merge(const ColumnSums& other) {
  marked_ += other.marked_;
  others_ += other.others_;
  terms_ += other.terms_;
}

bool ColumnSums::add_up() const {
  return terms_ > 1 && std::abs(marked_ - others_) < 0.003 * std::abs(marked_);
}

}  // namespace boostbin
