#pragma once

// The kernels of the quantile sketch and of binning.

#include <cstddef>
#include <cstdint>

#include "binning/bin.hpp"
#include "cuda/stream.hpp"

namespace boostbin::cuda {

/// One column of a batch of samples.
struct SampleTask {
  /// Where its values start in the batch, and its cuts, of which there are never more.
  size_t first = 0;
  size_t first_cut = 0;
  uint32_t count = 0;
  /// Found on the device.
  uint32_t cut_count = 0;
};

/// The samples of several columns, end to end.
struct SampleBatch {
  DeviceSpan<SampleTask> tasks;
  /// Overwritten.
  float* values = nullptr;
  const uint32_t* weights = nullptr;
  /// Working space, with two words for each value.
  DeviceSpan<uint64_t> spare;
  float* cuts = nullptr;
};

void choose_cuts(Stream& stream, const SampleBatch& batch, uint32_t bins);

/// One feature of a `CutMatrix`.
struct FeatureCuts {
  FeatureBins bins;
  const float* cuts = nullptr;
  const Bin* category_bins = nullptr;
};

/// As `RowBlock`: `columns` is null when the values lie column by column.
struct DeviceBlock {
  DeviceSpan<const float> values;
  const uint32_t* columns = nullptr;
  uint32_t rows = 0;
};

void assign_bins(Stream& stream, DeviceSpan<const FeatureCuts> features, const DeviceBlock& block,
                 Bin* bins);

}  // namespace boostbin::cuda
