#include "cpu/waiting_trees.hpp"

#include <algorithm>

namespace boostbin::cpu {

WaitingTrees::WaitingTrees(const Router& router, const Turn& turn) : router_(router) {
  const uint32_t rows = router.matrix().rows;
  for (uint32_t begin = 0; begin < rows; begin = stretches_.back().rows.end) {
    const uint32_t left = turn.stretch() - ((turn.rows_before + begin) % turn.stretch());
    stretches_.push_back({{begin, begin + std::min(left, rows - begin)}});
  }
}

void WaitingTrees::add(const GrownTree& tree, size_t output) {
  size_t taken = trees_dropped_ + trees_.size();
  for (const Stretch& stretch : stretches_) taken = std::min(taken, stretch.trees_taken);
  for (; trees_dropped_ < taken; ++trees_dropped_) trees_.pop_front();
  trees_.emplace_back(tree, output, router_);
}

std::vector<Block> WaitingTrees::blocks_of(const Turn& turn) const {
  std::vector<Block> blocks;
  for (uint32_t before = 0; const Stretch& stretch : stretches_) {
    if (!turn.has(stretch.rows.begin)) continue;
    blocks.push_back({stretch.rows, std::exchange(before, before + stretch.rows.size())});
  }
  return blocks;
}

void WaitingTrees::catch_up(Range rows, std::span<double> scores) {
  Stretch& stretch = *std::ranges::lower_bound(stretches_, rows.begin, {},
                                               [](const Stretch& own) { return own.rows.begin; });
  const size_t all_rows = router_.matrix().rows;
  const size_t first = std::exchange(stretch.trees_taken, trees_dropped_ + trees_.size());
  std::vector<std::vector<const LeafFinder*>> by_output(scores.size() / all_rows);
  for (size_t place = first - trees_dropped_; place < trees_.size(); ++place) {
    by_output[trees_[place].output].push_back(&trees_[place].finder);
  }
  for (size_t output = 0; output < by_output.size(); ++output) {
    LeafFinder::add_values(by_output[output], {&router_, rows},
                           &scores[(output * all_rows) + rows.begin]);
  }
}

}  // namespace boostbin::cpu
