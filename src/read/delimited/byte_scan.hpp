#pragma once

// The tokenizer's SIMD stages: text to bitmaps, and bitmaps to positions.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace boostbin {

/// One bit for each byte of a text.
struct ByteMarks {
  /// Separators and line ends.
  std::vector<uint64_t> cell_ends;
  std::vector<uint64_t> line_ends;
};

struct MarkCounts {
  size_t cell_ends = 0;
  /// CR LF counts once.
  size_t lines = 0;
};

/// `text` must have its `text_margin`. Both CR and LF are marked as line ends.
MarkCounts mark_bytes(std::string_view text, std::array<char, 3> separators, ByteMarks& marks);

/// Entries that `list_marks` may write past the last real one.
constexpr size_t listing_slack = 16;

/// Writes the position after each cell end, and the number of cells up to each line end. Returns
/// the number of line ends.
size_t list_marks(const ByteMarks& marks, uint32_t* positions, uint32_t* line_ends);

}  // namespace boostbin
