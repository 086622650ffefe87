#include "cpu/histogram_sums.hpp"

#include <array>

#include "base/portable_math.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/histogram_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace boostbin::cpu::HWY_NAMESPACE {

/// Converts `count` cells into the histogram from `bin` on.
HWY_INLINE void unpack(const uint64_t* cells, size_t count, Channel channel, bool first,
                       const TileHistogram& out, size_t bin) {
  if (channel != Channel::narrow_pair) {
    const size_t plane = channel == Channel::row_count      ? 2
                         : channel == Channel::wide_hessian ? 1
                                                            : 0;
    double* sums = out.plane(plane) + bin;
    for (size_t index = 0; index < count; ++index) {
      sums[index] =
          (first ? 0 : sums[index]) + static_cast<double>(static_cast<int64_t>(cells[index]));
    }
    return;
  }
  double* gradients = out.plane(0) + bin;
  double* hessians = out.plane(1) + bin;
  // Set in the fraction of 2^52, a 32-bit number becomes a double on any SIMD target.
  const auto to_double = [](uint64_t bits) {
    return copy_bits<double>(bits | 0x4330000000000000U) - 0x1p52;
  };
#pragma omp simd
  for (size_t index = 0; index < count; ++index) {
    const double gradient = to_double((cells[index] >> 32) ^ 0x80000000U) - 0x1p31;
    const double hessian = to_double(cells[index] & 0xffffffffU);
    gradients[index] = first ? gradient : gradients[index] + gradient;
    hessians[index] = first ? hessian : hessians[index] + hessian;
  }
}

void drain(const HistogramJob& job, Channel channel, uint64_t* all_cells, bool first,
           const TileHistogram& out) {
  if (job.tile->is_sparse()) return unpack(all_cells, out.bins, channel, first, out, 0);
  for (const uint32_t place : job.features) {
    const TileFeature& feature = job.tile->features[place];
    const std::span cells(all_cells + feature.first_cell, feature.bins.count);
    // One running sum serves both halves of a pair: the hessians never carry into the gradients.
    uint64_t sum = 0;
#pragma GCC unroll 8
    for (uint64_t& cell : cells) cell = sum += cell;
    unpack(cells.data(), cells.size(), channel, first, out, feature.first_bin);
  }
}

void combine(const Tile& tile, std::span<const uint32_t> features, const TileHistogram& left,
             double sign, const TileHistogram& right, const TileHistogram& out) {
  const auto combine_run = [&](size_t begin, size_t end) HWY_ATTR {
    for (size_t plane = 0; plane < out.planes; ++plane) {
      const double* from = left.plane(plane);
      const double* other = right.plane(plane);
      double* to = out.plane(plane);
      const double factor = sign;
#pragma omp simd
      for (size_t bin = begin; bin < end; ++bin) to[bin] = from[bin] + (factor * other[bin]);
    }
  };
  if (tile.is_sparse() || features.size() == tile.features.size()) return combine_run(0, tile.bins);
  for (const uint32_t place : features) {
    const TileFeature& feature = tile.features[place];
    combine_run(feature.first_bin, feature.first_bin + feature.bins.count);
  }
}

}  // namespace boostbin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boostbin::cpu {

HWY_EXPORT(drain);
HWY_EXPORT(combine);

void drain_cells(const HistogramJob& job, Channel channel, uint64_t* cells, bool first,
                 const TileHistogram& out) {
  HWY_DYNAMIC_DISPATCH(drain)(job, channel, cells, first, out);
}

void combine_histograms(const Tile& tile, std::span<const uint32_t> features,
                        const TileHistogram& left, double sign, const TileHistogram& right,
                        const TileHistogram& out) {
  HWY_DYNAMIC_DISPATCH(combine)(tile, features, left, sign, right, out);
}

void restore_common_bins(const Tile& tile, std::span<const uint32_t> features, const Sums& total,
                         const TileHistogram& histogram) {
  if (tile.is_sparse()) return;
  const std::array totals{total.gradient, total.hessian, total.rows};
  for (const uint32_t place : features) {
    const TileFeature& feature = tile.features[place];
    if (!feature.bins.sparse) continue;
    for (size_t plane = 0; plane < histogram.planes; ++plane) {
      const std::span sums(histogram.plane(plane) + feature.first_bin, feature.bins.count);
      const double rest = static_cast<double>(totals[plane]) - sums.back();
      for (double& sum : sums.subspan(feature.bins.common)) sum += rest;
    }
  }
}

}  // namespace boostbin::cpu
#endif
