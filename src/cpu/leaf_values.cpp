#include "cpu/leaf_values.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "cpu/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/leaf_values.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace boostbin::cpu::HWY_NAMESPACE {

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2

namespace hn = hwy::HWY_NAMESPACE;

/// A small tree's values lie in two registers, as their low and high words, and one shuffle of each
/// looks up a register of rows. Returns the rows done.
HWY_INLINE size_t add_from_registers(const SweptTree& tree, const uint8_t* places,
                                     std::span<double> scores) {
  const hn::ScalableTag<uint32_t> words;
  const hn::Repartition<double, decltype(words)> doubles;
  constexpr size_t lanes = hn::MaxLanes(words);
  if (tree.values.size() > lanes) return 0;
  std::array<double, lanes> values{};
  std::ranges::copy(tree.values, values.begin());
  const auto front = hn::BitCast(words, hn::LoadU(doubles, values.data()));
  const auto back = hn::BitCast(words, hn::LoadU(doubles, values.data() + (lanes / 2)));
  const auto lows = hn::ConcatEven(words, back, front);
  const auto highs = hn::ConcatOdd(words, back, front);
  // Words are joined within each block of four, so those take two rows from either half.
  static constexpr auto dealing = [] {
    std::array<uint32_t, lanes> rows{};
    for (size_t lane = 0; lane < lanes; ++lane) {
      rows[lane] = (lane / 4 * 2) + (lane % 2) + (lane / 2 % 2 * lanes / 2);
    }
    return rows;
  }();
  const auto deal = hn::SetTableIndices(words, dealing.data());
  const auto add = [&](auto joined, double* sums) HWY_ATTR {
    hn::StoreU(hn::Add(hn::LoadU(doubles, sums), hn::BitCast(doubles, joined)), doubles, sums);
  };
  size_t row = 0;
  for (; row + lanes <= scores.size(); row += lanes) {
    prefetch_page_ahead(&scores[row], lanes);
    const auto bytes = hn::LoadU(hn::Rebind<uint8_t, decltype(words)>(), places + row);
    const auto own =
        hn::IndicesFromVec(words, hn::TableLookupLanes(hn::PromoteTo(words, bytes), deal));
    const auto low = hn::TableLookupLanes(lows, own);
    const auto high = hn::TableLookupLanes(highs, own);
    add(hn::InterleaveLower(words, low, high), &scores[row]);
    add(hn::InterleaveUpper(words, low, high), &scores[row + (lanes / 2)]);
  }
  return row;
}

#else

HWY_INLINE size_t add_from_registers(const SweptTree& /*tree*/, const uint8_t* /*places*/,
                                     std::span<double> /*scores*/) {
  return 0;
}

#endif

void add_swept(std::span<const SweptTree> trees, std::span<double> all_scores) {
  // Few enough to stay in the first cache from tree to tree.
  constexpr size_t strip_rows = 1024;
  for (size_t first = 0; first < all_scores.size(); first += strip_rows) {
    const std::span strip =
        all_scores.subspan(first, std::min(strip_rows, all_scores.size() - first));
    for (const SweptTree& tree : trees) {
      const uint8_t* const places = tree.places + first;
      const double* const values = tree.values.data();
      const size_t done = add_from_registers(tree, places, strip);
      double* __restrict scores = strip.data();
#pragma GCC unroll 4
      for (size_t row = done; row < strip.size(); ++row) {
        scores[row] += values[places[row]];
      }
    }
  }
}

template <typename Leaf>
HWY_INLINE void sum_by_leaf(std::span<const Leaf> leaves, const Gradient* gradients,
                            const SumScales scales, std::span<LeafSums> sums) {
  // Rows take turns among copies of the sums, so that none waits for the one before it.
  constexpr size_t copies = 8;
  thread_local std::vector<std::array<LeafSums, copies>> storage;
  storage.assign(sums.size(), {});
  auto* const parts = storage.data();
  std::array<LeafSums, 128> addends;
  for (size_t first = 0; first < leaves.size(); first += addends.size()) {
    const size_t count = std::min(addends.size(), leaves.size() - first);
    prefetch_page_ahead(gradients + first, count);
    for (size_t row = 0; row < count; ++row) {
      const Gradient gradient{gradients[first + row].first, gradients[first + row].second};
      const LeafSums addend = LeafSums::of(gradient, scales);
      addends[row].gradient = addend.gradient;
      addends[row].hessian = addend.hessian;
    }
    const Leaf* const own = &leaves[first];
    size_t row = 0;
    for (; row + copies <= count; row += copies) {
      for (size_t copy = 0; copy < copies; ++copy)
        parts[own[row + copy]][copy] += addends[row + copy];
    }
    for (; row < count; ++row) parts[own[row]][0] += addends[row];
  }
  for (size_t leaf = 0; leaf < sums.size(); ++leaf) {
    for (const LeafSums& part : parts[leaf]) sums[leaf] += part;
  }
}

void sum_by_place(std::span<const uint8_t> leaves, const Gradient* gradients, SumScales scales,
                  std::span<LeafSums> sums) {
  sum_by_leaf(leaves, gradients, scales, sums);
}

void sum_by_node(std::span<const uint32_t> leaves, const Gradient* gradients, SumScales scales,
                 std::span<LeafSums> sums) {
  sum_by_leaf(leaves, gradients, scales, sums);
}

}  // namespace boostbin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boostbin::cpu {

HWY_EXPORT(add_swept);
HWY_EXPORT(sum_by_place);
HWY_EXPORT(sum_by_node);

void add_swept_values(std::span<const SweptTree> trees, std::span<double> scores) {
  HWY_DYNAMIC_DISPATCH(add_swept)(trees, scores);
}

void add_leaf_sums(std::span<const uint8_t> leaves, const Gradient* gradients, SumScales scales,
                   std::span<LeafSums> sums) {
  HWY_DYNAMIC_DISPATCH(sum_by_place)(leaves, gradients, scales, sums);
}

void add_leaf_sums(std::span<const uint32_t> leaves, const Gradient* gradients, SumScales scales,
                   std::span<LeafSums> sums) {
  HWY_DYNAMIC_DISPATCH(sum_by_node)(leaves, gradients, scales, sums);
}

}  // namespace boostbin::cpu
#endif
