#include "cpu/router.hpp"

#include <algorithm>
#include <array>

#include "cpu/partition.hpp"

namespace boostbin::cpu {

Route Router::prepare(const Split& split) const {
  const FeatureBins feature = matrix_.features()[split.feature];
  std::vector<uint32_t> words(std::max(words_for_bits(feature.count), partition_lanes));
  for (uint32_t first = 0; first < feature.count; first += bits_per_word) {
    uint32_t word = 0;
    for (uint32_t bit = 0; bit < std::min<uint32_t>(bits_per_word, feature.count - first); ++bit) {
      const bool left = goes_left(first + bit, feature, split.position, split.missing_goes_left,
                                  split.left_bins.view());
      word |= static_cast<uint32_t>(left) << bit;
    }
    words[first / bits_per_word] = word;
  }
  return {split.feature, BitField(std::move(words))};
}

uint32_t Router::divide(const Route& route, Range block, std::span<uint32_t> rows,
                        uint32_t* pairs) const {
  if (rows.empty()) return 0;
  if (matrix_.features()[route.feature].sparse) return divide_sparse(route, block, rows, pairs);
  const DenseColumn& column = matrix_.columns[route.feature];
  const uint8_t* slice = &column.bytes()[size_t{block.begin} * column.bits() / 8];
  return partition_rows({slice, block.begin, column.bits(), route.left_bins.words()}, rows, pairs);
}

uint32_t Router::divide_sparse(const Route& route, Range block, std::span<uint32_t> rows,
                               uint32_t* pairs) const {
  // Marking the rows that part from the common bin makes a dense column of one bit.
  const FeatureBins& feature = matrix_.features()[route.feature];
  const bool common_goes_left = route.left_bins.test(feature.common);
  BitField marks(block.size());
  for (uint32_t bin = 0; bin < feature.count; ++bin) {
    if (route.left_bins.test(bin) == common_goes_left) continue;
    for (const uint32_t row : sparse_.rows(feature.first + bin, block))
      marks.set(row - block.begin);
  }
  const std::array<uint32_t, partition_lanes> left_marks{common_goes_left ? 0b01U : 0b10U};
  return partition_rows({marks.words().data(), block.begin, 1, left_marks}, rows, pairs);
}

}  // namespace boostbin::cpu
