#include "cpu/bin_sweep.hpp"

#include <algorithm>
#include <array>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/bin_sweep.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace boostbin::cpu::HWY_NAMESPACE {

/// A category's byte in a `CategoryTable`, and its bit there if it is in this part.
template <typename Symbol>
HWY_INLINE void encode_categories(const uint8_t* bins, Symbol part, int8_t* __restrict indices,
                                  int8_t* __restrict bits) {
  for (size_t row = 0; row < sweep_rows; ++row) {
    const auto bin = static_cast<Symbol>(packed_bin<8 * sizeof(Symbol)>(bins, row));
    // No SIMD target shifts bytes by varying counts.
    uint8_t bit = (bin & 1) != 0 ? 2 : 1;
    bit = (bin & 2) != 0 ? static_cast<uint8_t>(bit << 2) : bit;
    bit = (bin & 4) != 0 ? static_cast<uint8_t>(bit << 4) : bit;
    indices[row] = static_cast<int8_t>(bin % codes_per_part / 8);
    bits[row] = static_cast<int8_t>(static_cast<Symbol>(bin / codes_per_part) == part ? bit : 0);
  }
}

/// Works on a whole strip, so it reads into the padding after a column's last row.
void encode_strip(const DenseColumn& column, size_t first_row, const FeatureBins& feature,
                  const BinSweep::Part& part, SweepColumns& columns) {
  static_assert(sweep_rows * sizeof(Bin) <= buffer_padding);
  const uint32_t bits = column.bits();
  const uint8_t* bins = column.bytes().data() + (first_row * bits / 8);
  // The processor follows too few columns at once to fetch them by itself.
  const size_t strip_bytes = sweep_rows * bits / 8;
  for (size_t byte = 0; byte < strip_bytes; byte += 64) {
    __builtin_prefetch(bins + (2 * strip_bytes) + byte, 0, 2);
  }
  if (bits == 8 && !feature.categorical) return columns.borrow(part.column, bins);

  int8_t* __restrict out = columns.own(part.column).rows.data();
  std::array<uint8_t, sweep_rows + 1> unpacked;
  if (bits == 4) {
    for (size_t pair = 0; pair < sweep_rows / 2; ++pair) {
      unpacked[2 * pair] = bins[pair] & 15;
      unpacked[(2 * pair) + 1] = bins[pair] >> 4;
    }
    unpacked.back() = bins[sweep_rows / 2] & 15;
    bins = &unpacked[first_row % 2];
  }
  if (feature.categorical) {
    int8_t* const next = columns.own(part.column + 1).rows.data();
    return bits == 16 ? encode_categories<uint16_t>(bins, part.number, out, next)
                      : encode_categories<uint8_t>(bins, part.number, out, next);
  }
  if (bits == 4) {
    std::copy_n(bins, sweep_rows, out);
    return;
  }
  constexpr Bin highest = BinSweep::positions_per_part;
  const Bin missing = feature.missing();
  const Bin first = part.number * highest;
  for (size_t row = 0; row < sweep_rows; ++row) {
    const Bin bin = packed_bin<16>(bins, row);
    const Bin rank = std::min<Bin>(std::max(bin, first) - first, highest);
    out[row] = static_cast<int8_t>(bin == missing ? highest + 1 : rank);
  }
}

}  // namespace boostbin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boostbin::cpu {
namespace {

HWY_EXPORT(encode_strip);

std::vector<uint32_t> count_leaves(const GrownTree& tree) {
  std::vector<uint32_t> leaves_under(tree.size(), 1);
  // Children come after their parent.
  for (size_t node = tree.size(); node-- > 0;) {
    const uint32_t left = tree[node].left;
    if (left != 0) leaves_under[node] = leaves_under[left] + leaves_under[left + 1];
  }
  return leaves_under;
}

}  // namespace

BinSweep::BinSweep(const GrownTree& tree, const Router& router) {
  const std::vector<uint32_t> leaves_under = count_leaves(tree);
  if (leaves_under.front() > most_swept_leaves) {
    cost_ = infinity;
    return;
  }
  struct Pending {
    uint32_t node = 0;
    /// Of the first dense step that may follow its parent's.
    uint32_t stage = 0;
    bool is_below_sparse = false;
  };
  size_t stored_rows = 0;
  for (std::vector<Pending> pending(1); !pending.empty();) {
    const Pending next = pending.back();
    pending.pop_back();
    const GrownNode& node = tree[next.node];
    if (node.left == 0) {
      leaves_.push_back(next.node);
      continue;
    }
    const FeatureBins& bins = router.matrix().features()[node.split.feature];
    const bool is_turned = bins.sparse && !sends_left(node.split, bins, bins.common);
    const uint32_t staying = node.left + (is_turned ? 1 : 0);
    const uint32_t moving = node.left + (is_turned ? 0 : 1);
    const auto from = static_cast<uint8_t>(leaves_.size());
    const auto to = static_cast<uint8_t>(from + leaves_under[staying]);
    const uint32_t stage = next.stage + (next.is_below_sparse && !bins.sparse ? 1 : 0);
    stages_.resize(std::max<size_t>(stages_.size(), stage + 1));
    if (bins.sparse) {
      for (const uint32_t entry : router.uncommon_entries(node.split)) {
        stages_[stage].sparse_steps.push_back({entry, from, to});
        stored_rows += router.sparse_columns().rows(entry).size();
      }
    } else {
      add_dense_steps(stages_[stage], node.split, bins,
                      {.from = four_times(from), .to = four_times(to)});
    }
    pending.push_back({moving, stage, bins.sparse});
    pending.push_back({staying, stage, bins.sparse});
  }
  size_t vector_steps = 2 * size_t{columns_};
  for (const Stage& stage : stages_) vector_steps += stage.steps.size();
  cost_ = (1.5 * static_cast<double>(vector_steps) / static_cast<double>(sweep_lanes())) +
          (2 * static_cast<double>(stored_rows) / std::max(router.matrix().rows, 1U));
}

void BinSweep::add_dense_steps(Stage& stage, const Split& split, const FeatureBins& bins,
                               SweepStep step) {
  if (!bins.categorical) {
    const bool has_parts = DenseColumn::bits_for(bins.count) == 16;
    const uint32_t part = has_parts ? split.position / positions_per_part : 0;
    const int32_t missing = has_parts ? positions_per_part + 1 : bins.missing();
    // The last bin that goes right becomes the highest byte, so any after it wraps to the lowest.
    const int32_t shift = INT8_MAX - missing + (split.missing_goes_left ? 1 : 0);
    step.column = column_for(stage, {split.feature, part}, bins);
    step.shift = four_times(shift);
    step.limit =
        four_times(static_cast<int32_t>(split.position - (part * positions_per_part)) + shift);
    stage.steps.push_back(step);
    return;
  }
  // A row that one part sends right has left `from`, so the other parts pass it by.
  const std::span<const uint32_t> left = split.left_bins.words();
  for (uint32_t part = 0; part * codes_per_part < bins.count; ++part) {
    CategoryTable& table = tables_.emplace_back();
    for (size_t byte = 0; byte < table.size(); ++byte) {
      const size_t bit = (size_t{part} * codes_per_part) + (8 * byte);
      const uint32_t word = bit / bits_per_word < left.size() ? left[bit / bits_per_word] : 0;
      table[byte] = ~word >> (bit % bits_per_word);
    }
    step.table = tables_.size();
    step.column = column_for(stage, {split.feature, part}, bins);
    stage.steps.push_back(step);
  }
}

uint32_t BinSweep::column_for(Stage& stage, Part wanted, const FeatureBins& bins) {
  for (const Part& known : stage.parts) {
    if (known.feature == wanted.feature && known.number == wanted.number) return known.column;
  }
  wanted.column = std::exchange(columns_, columns_ + (bins.categorical ? 2 : 1));
  stage.parts.push_back(wanted);
  return wanted.column;
}

void BinSweep::run(const Router& router, Range block, uint8_t* places) const {
  const BinMatrix& matrix = router.matrix();
  const auto encode = HWY_DYNAMIC_DISPATCH(encode_strip);
  SweepColumns columns(columns_);
  std::fill_n(places, block.size(), 0);
  for (const Stage& stage : stages_) {
    for (size_t first = block.begin; first < block.end; first += sweep_rows) {
      for (const Part& part : stage.parts) {
        encode(matrix.columns[part.feature], first, matrix.features()[part.feature], part, columns);
      }
      run_sweep(stage.steps, tables_.data(), columns, std::min(sweep_rows, block.end - first),
                places + (first - block.begin));
    }
    for (const SparseStep step : stage.sparse_steps) {
      router.sparse_columns().for_each_row(step.entry, block, [=](uint32_t row) {
        places[row] += (places[row] == step.from ? 1 : 0) * (step.to - step.from);
      });
    }
  }
}

}  // namespace boostbin::cpu
#endif
