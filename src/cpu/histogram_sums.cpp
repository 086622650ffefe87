#include "cpu/histogram_sums.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/histogram_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace boostbin::cpu::HWY_NAMESPACE {

void widen(const uint32_t* pairs, std::span<uint64_t> addends) {
  for (size_t index = 0; index < addends.size(); ++index) {
    const Sums row = Quantiser::unpack(pairs[index]);
    addends[index] = (static_cast<uint64_t>(row.gradient) << 32) + row.hessian;
  }
}

void drain(const HistogramJob& job, Channel channel, uint64_t* all_cells, bool first,
           const TileHistogram& out) {
  const size_t plane = channel == Channel::row_count ? 2 : channel == Channel::wide_hessian ? 1 : 0;
  for (const uint32_t place : job.features) {
    const TileFeature& feature = job.tile->features[place];
    const size_t count = feature.bins.count;
    uint64_t* cells = all_cells + feature.first_cell;
    // One running sum serves both halves of a pair: the hessians never carry into the gradients.
    uint64_t sum = 0;
#pragma GCC unroll 4
    for (size_t bin = 0; bin < count; ++bin) cells[bin] = sum += cells[bin];

    double* __restrict sums = out.plane(plane) + feature.first_bin;
    if (channel != Channel::narrow_pair) {
      for (size_t bin = 0; bin < count; ++bin) {
        sums[bin] = (first ? 0 : sums[bin]) + static_cast<double>(static_cast<int64_t>(cells[bin]));
      }
      continue;
    }
    double* __restrict hessians = out.plane(1) + feature.first_bin;
    for (size_t bin = 0; bin < count; ++bin) {
      const double gradient = static_cast<int32_t>(cells[bin] >> 32);
      const double hessian = static_cast<int32_t>(cells[bin]);
      sums[bin] = first ? gradient : sums[bin] + gradient;
      hessians[bin] = first ? hessian : hessians[bin] + hessian;
    }
  }
}

void combine(const Tile& tile, std::span<const uint32_t> features, const TileHistogram& left,
             double sign, const TileHistogram& right, const TileHistogram& out) {
  for (size_t next = 0; next < features.size();) {
    // Neighbouring features make one long run.
    const size_t begin = tile.features[features[next]].first_bin;
    while (next + 1 < features.size() && features[next + 1] == features[next] + 1) ++next;
    const TileFeature& last = tile.features[features[next++]];
    const size_t end = last.first_bin + last.bins.count;
    for (size_t plane = 0; plane < out.planes; ++plane) {
      const double* from = left.plane(plane);
      const double* other = right.plane(plane);
      double* to = out.plane(plane);
#pragma omp simd
      for (size_t bin = begin; bin < end; ++bin) to[bin] = from[bin] + (sign * other[bin]);
    }
  }
}

}  // namespace boostbin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boostbin::cpu {

HWY_EXPORT(widen);
HWY_EXPORT(drain);
HWY_EXPORT(combine);

void widen_pairs(const uint32_t* pairs, std::span<uint64_t> addends) {
  HWY_DYNAMIC_DISPATCH(widen)(pairs, addends);
}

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
