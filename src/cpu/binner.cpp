#include "cpu/binner.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/portable_math.hpp"
#include "binning/cut_rule.hpp"
#include "cpu/radix_sort.hpp"
#include "runtime/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/binner.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace boostbin::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// `find_bin` for many values, with one or two SIMD compares for each level of the search tree.
void find_bins(std::span<const float> values, std::span<const float> tree, Bin missing, Bin* bins) {
  const hn::CappedTag<float, CpuBinner::fan_out> floats;
  const auto child = [&](const float* node, float value) HWY_ATTR {
    size_t below = 0;
    for (size_t key = 0; key < CpuBinner::fan_out; key += hn::Lanes(floats)) {
      below += hn::CountTrue(floats, hn::Lt(hn::LoadU(floats, node + key), hn::Set(floats, value)));
    }
    return below;
  };
  std::fill_n(bins, values.size(), 0);
  // Level by level, so that no value waits for the one before it.
  for (size_t width = CpuBinner::fan_out; !tree.empty(); width *= CpuBinner::fan_out) {
    for (size_t index = 0; index < values.size(); ++index) {
      const size_t node = bins[index] * CpuBinner::fan_out;
      bins[index] = static_cast<Bin>(node + child(&tree[node], values[index]));
    }
    tree = tree.subspan(std::min(width, tree.size()));
  }
  for (size_t index = 0; index < values.size(); ++index) {
    bins[index] = std::isnan(values[index]) ? missing : bins[index];
  }
}

}  // namespace boostbin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boostbin::cpu {
namespace {

HWY_EXPORT(find_bins);

/// The levels one after another, from the root. A key is the last cut under its child, and the
/// last level is the cuts themselves. Infinity pads each level, as no value lies above it.
std::vector<float> search_tree(std::span<const float> cuts) {
  constexpr size_t fan_out = CpuBinner::fan_out;
  size_t span = 1;
  while (span * fan_out <= cuts.size()) span *= fan_out;
  std::vector<float> tree;
  for (size_t width = fan_out; span > 0; span /= fan_out, width *= fan_out) {
    const size_t keys = span > 1 ? width : ((cuts.size() / fan_out) + 1) * fan_out;
    for (size_t key = 1; key <= keys; ++key) {
      tree.push_back(key * span <= cuts.size() ? cuts[(key * span) - 1]
                                               : std::numeric_limits<float>::infinity());
    }
  }
  return tree;
}

/// A `Word` is a sort key, with the weight below it if that fits.
template <typename Word>
std::vector<float> cuts_of(const ColumnSample& sample, uint32_t bins) {
  constexpr int weight_bits = (8 * sizeof(Word)) - 32;
  RowVector<Word> words(sample.values.size());
  for (size_t index = 0; index < words.size(); ++index) {
    words[index] = Word{sort_key(sample.values[index])} << weight_bits;
    if constexpr (weight_bits > 0) words[index] |= sample.weight(index);
  }
  RowVector<Word> spare;
  radix_sort<Word, 11>(words, spare);

  RowVector<float> values(words.size());
  RowVector<uint64_t> weights(words.size());
  uint32_t distinct = 0;
  for (const Word word : words) {
    const float value = from_sort_key(word >> weight_bits);
    if (distinct == 0 || value != values[distinct - 1]) values[distinct++] = value;
    weights[distinct - 1] += weight_bits > 0 ? static_cast<uint32_t>(word) : 1;
  }
  std::vector<float> cuts(std::min(bins, distinct));
  cuts.resize(place_cuts({values.data(), weights.data(), distinct}, bins, cuts.data()));
  return cuts;
}

}  // namespace

std::vector<std::vector<float>> CpuBinner::choose_cuts(std::span<const ColumnSample> samples,
                                                       uint32_t bins) {
  std::vector<std::vector<float>> cuts(samples.size());
  parallel_for(samples.size(), [&](size_t column) {
    const ColumnSample& sample = samples[column];
    cuts[column] =
        sample.weights.empty() ? cuts_of<uint32_t>(sample, bins) : cuts_of<uint64_t>(sample, bins);
  });
  return cuts;
}

void CpuBinner::use_cuts(const CutMatrix& cuts) {
  cuts_ = &cuts;
  trees_.clear();
  lowest_cuts_.clear();
  for (size_t feature = 0; feature < cuts.features().size(); ++feature) {
    trees_.push_back(search_tree(cuts.cuts(feature)));
    std::array<float, 2>& lowest = lowest_cuts_.emplace_back();
    lowest.fill(cuts.features()[feature].categorical ? NAN : INFINITY);
    std::copy_n(cuts.cuts(feature).begin(), std::min(lowest.size(), cuts.cuts(feature).size()),
                lowest.begin());
  }
}

void CpuBinner::assign_bins(const RowBlock& block, std::span<Bin> bins) {
  if (block.is_sparse()) {
    for (size_t entry = 0; entry < bins.size(); ++entry) {
      // Most entries of a sparse file are flags or low counts, which need no search.
      const float value = block.values[entry];
      const auto [first, second] = lowest_cuts_[block.columns[entry]];
      bins[entry] = value <= second ? static_cast<Bin>(first < value)
                                    : cuts_->bin(block.columns[entry], value);
    }
    return;
  }
  for (size_t feature = 0; feature < cuts_->features().size(); ++feature) {
    const std::span<const float> values = block.dense_column(feature);
    Bin* out = bins.data() + (feature * block.rows);
    if (cuts_->features()[feature].categorical) {
      std::ranges::transform(values, out, [&](float value) { return cuts_->bin(feature, value); });
    } else {
      HWY_DYNAMIC_DISPATCH(find_bins)(values, trees_[feature], cuts_->features()[feature].missing(),
                                      out);
    }
  }
}

}  // namespace boostbin::cpu
#endif
