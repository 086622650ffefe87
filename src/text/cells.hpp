#pragma once

// Cells as they lie in the text. Quotes and blanks stay on them until one is needed as text, so
// plain numbers and ignored columns never pay for them.

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace boostbin {

/// Readable bytes that must lie on both sides of tokenized text, so that SIMD loops need no tails.
constexpr size_t text_margin = 64;

/// Some of a text's cells, such as one column's. Cell `k` runs from `starts[k]` to the separator
/// before `starts[k + 1]`.
struct Cells {
  const char* text = nullptr;
  const uint32_t* starts = nullptr;
  std::span<const uint32_t> chosen;
  /// If set, cell `k` is `numbers[k]`, with NaN where missing, and there is no text.
  const double* numbers = nullptr;
  /// Whether the file gives the cells a type, so that its marks and `date_format` do not apply.
  bool is_typed = false;
  bool is_float32 = false;

  [[nodiscard]] size_t size() const { return chosen.size(); }
  std::string_view operator[](size_t index) const { return numbered(chosen[index]); }
  /// Any cell of the text, chosen or not.
  [[nodiscard]] std::string_view numbered(uint32_t number) const {
    const uint32_t* const start = starts + number;
    return {text + start[0], start[1] - start[0] - 1};
  }
  /// The cells `distance` to the right of these.
  [[nodiscard]] Cells shifted(size_t distance) const { return {text, starts + distance, chosen}; }
};

/// The separator or line end that follows a raw cell in its text.
inline char separator_after(std::string_view cell) { return *(cell.data() + cell.size()); }

/// A fault at a place in the text. Whoever knows the file and line makes it a `DataError`.
struct TextError : std::runtime_error {
  TextError(const char* where, const std::string& cause, std::string what_to_do)
      : std::runtime_error(cause), place(where), remedy(std::move(what_to_do)) {}

  const char* place;
  std::string remedy;
};

/// A fault in the raw `cell` of the column called `column`.
[[noreturn]] void fail_cell(std::string_view cell, std::string_view column, std::string_view cause,
                            std::string remedy);

/// `text` in quotes for a message, shortened if it is long.
std::string shown(std::string_view text);

/// A raw cell without its quotes and the blanks outside them. The result may lie in `scratch`.
std::string_view unquote(std::string_view cell, std::string& scratch);

std::string_view tidy_cell(std::string_view cell, std::string& scratch);

/// Whether a raw cell has no quotes or blanks to lose.
inline bool is_bare(std::string_view cell) {
  const auto is_plain = [](char letter) { return static_cast<signed char>(letter) > '"'; };
  return cell.empty() || (is_plain(cell.front()) && is_plain(cell.back()));
}

/// What a raw cell says: unquoted, trimmed, and with any line break as a line feed.
inline std::string_view cell_text(std::string_view cell, std::string& scratch) {
  return is_bare(cell) ? cell : tidy_cell(cell, scratch);
}

bool is_utf8(std::string_view text);

/// Refuses a raw cell that is too long, or not UTF-8.
void check_text(std::string_view cell, std::string_view column);

}  // namespace boostbin
