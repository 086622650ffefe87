#include "objective/row_sums.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/parallel.hpp"

namespace boostbin {

double sum_ranges(size_t size, size_t piece, const RangeSum& part, const Shard& shard) {
  // The rows that finish an earlier rank's piece go singly, to be added on to it one by one.
  const size_t singles = std::min(size, (piece - (shard.rows_before % piece)) % piece);
  std::vector<double> parts(singles + ((size - singles + piece - 1) / piece));
  for (size_t row = 0; row < singles; ++row) parts[row] = part(row, row + 1);
  parallel_ranges(size - singles, piece, [&](size_t begin, size_t end) {
    parts[singles + (begin / piece)] = part(singles + begin, singles + end);
  });

  struct Running {
    double whole_pieces = 0;
    double last_piece = 0;
  };
  std::vector<Running> sums(1);
  shard.cluster->in_row_order(sums, [&] {
    auto& [whole_pieces, last_piece] = sums.front();
    for (size_t index = 0; index < parts.size(); ++index) {
      if (index >= singles) whole_pieces += std::exchange(last_piece, 0);
      last_piece += parts[index];
    }
  });
  return sums.front().whole_pieces + sums.front().last_piece;
}

ValueRange range_of(std::span<const double> own, Cluster& cluster) {
  std::vector<ValueRange> range(1);
  for (const double value : own) range.front().merge({value, value});
  cluster.merge_each(range);
  return range.front();
}

}  // namespace boostbin
