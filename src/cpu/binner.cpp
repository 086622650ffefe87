#include "cpu/binner.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "binning/cut_rule.hpp"
#include "cpu/radix_sort.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/binner.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace boostbin::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// `find_bin` for many values: every lane takes the same halving steps, so nothing branches.
void find_bins(std::span<const float> values, std::span<const float> cuts, Bin* bins) {
  const hn::ScalableTag<float> floats;
  const hn::RebindToSigned<decltype(floats)> indices;
  const hn::Rebind<Bin, decltype(floats)> narrow;
  const size_t lanes = hn::Lanes(floats);
  const auto missing = hn::Set(indices, static_cast<int32_t>(cuts.size()) + 1);
  const auto step = [&](auto low, auto value, size_t offset, size_t stride) HWY_ATTR {
    const auto below = hn::Lt(hn::GatherIndex(floats, &cuts[offset], low), value);
    const auto advance = hn::Set(indices, static_cast<int32_t>(stride));
    return hn::Add(low, hn::IfThenElseZero(hn::RebindMask(indices, below), advance));
  };
  const auto finish = [&](auto low, auto value, Bin* out) HWY_ATTR {
    const auto is_number = hn::RebindMask(indices, hn::Eq(value, value));
    const auto bin = hn::IfThenElse(is_number, step(low, value, 0, 1), missing);
    hn::StoreU(hn::DemoteTo(narrow, bin), narrow, out);
  };

  // Two searches at once hide the gathers' latency.
  size_t done = 0;
  for (; !cuts.empty() && done + (2 * lanes) <= values.size(); done += 2 * lanes) {
    const auto first = hn::LoadU(floats, &values[done]);
    const auto second = hn::LoadU(floats, &values[done + lanes]);
    auto first_low = hn::Zero(indices);
    auto second_low = hn::Zero(indices);
    for (size_t length = cuts.size(); length > 1; length -= length / 2) {
      first_low = step(first_low, first, (length / 2) - 1, length / 2);
      second_low = step(second_low, second, (length / 2) - 1, length / 2);
    }
    finish(first_low, first, bins + done);
    finish(second_low, second, bins + done + lanes);
  }
  for (; done < values.size(); ++done)
    bins[done] = find_bin(values[done], cuts.data(), cuts.size());
}

}  // namespace boostbin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boostbin::cpu {
namespace {

HWY_EXPORT(find_bins);

/// A `Word` is a sort key, with the weight below it if there is room.
template <typename Word>
std::vector<float> cuts_of(const ColumnSample& sample, uint32_t bins) {
  constexpr int weight_bits = (8 * sizeof(Word)) - 32;
  std::vector<Word> words(sample.values.size());
  for (size_t index = 0; index < words.size(); ++index) {
    words[index] = Word{sort_key(sample.values[index])} << weight_bits;
    if constexpr (weight_bits > 0) words[index] |= sample.weights[index];
  }
  std::vector<Word> spare;
  radix_sort<Word, 11>(words, spare);

  std::vector<float> values(words.size());
  std::vector<uint64_t> weights(words.size());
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

void CpuBinner::assign_bins(const RowBlock& block, std::span<Bin> bins) {
  if (block.is_sparse()) {
    for (size_t entry = 0; entry < bins.size(); ++entry) {
      bins[entry] = cuts_->bin(block.columns[entry], block.values[entry]);
    }
    return;
  }
  for (size_t feature = 0; feature < cuts_->features().size(); ++feature) {
    const std::span<const float> values = block.dense_column(feature);
    Bin* out = bins.data() + (feature * block.rows);
    if (cuts_->features()[feature].categorical) {
      std::ranges::transform(values, out, [&](float value) { return cuts_->bin(feature, value); });
    } else {
      HWY_DYNAMIC_DISPATCH(find_bins)(values, cuts_->cuts(feature), out);
    }
  }
}

}  // namespace boostbin::cpu
#endif
