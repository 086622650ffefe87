// A split shows only the best bins, so histograms are also checked whole, against a plain loop.

#include "cuda/histogram.hpp"

#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "cuda/twin.hpp"
#include "support/random_data.hpp"

namespace boostbin::test {
namespace {

using GpuHistogram = NeedsGpu;

std::vector<int64_t> plain_histogram(const BinMatrix& bins, std::span<const cuda::RowEntry> rows,
                                     const cuda::SumFormat& format) {
  std::vector<int64_t> histogram(format.histogram_size());
  for (const cuda::RowEntry entry : rows) {
    const Sums sums = format.of_row(entry);
    for (size_t feature = 0; feature < bins.features().size(); ++feature) {
      const FeatureBins& facts = bins.features()[feature];
      const Bin bin = bins.at(entry.row, feature);
      if (facts.sparse && bin == facts.common) continue;
      histogram[facts.first + bin] += sums.gradient;
      histogram[format.bins + facts.first + bin] += sums.hessian;
      if (format.counts_rows) histogram[(2 * format.bins) + facts.first + bin] += sums.rows;
    }
  }
  return histogram;
}

void expect_plain_histogram(const BinMatrix& bins, const std::vector<cuda::RowEntry>& rows,
                            bool counts_rows, std::vector<cuda::WidePair> wide = {}) {
  cuda::Stream stream(0);
  cuda::DeviceMatrix matrix{{stream, bins}, {bins.features(), bins.rows}};
  matrix.ellpack.pack(stream, matrix.columns, bins.rows);
  auto device_rows = stream.upload(rows);
  auto device_wide = stream.upload(wide);
  cuda::SumFormat format{bins.cuts.total_bins(), counts_rows, device_wide.data()};
  cuda::DeviceBuffer<int64_t> histogram(format.histogram_size());

  cuda::HistogramBuilder builder(stream);
  builder.prepare(matrix, BitField::full(bins.features().size()), format);
  const std::array node{cuda::NodeTask{.edge = device_rows.data(),
                                       .row_count = static_cast<uint32_t>(rows.size()),
                                       .histogram = histogram.data()}};
  builder.build(stream.send(node), rows.size());
  std::vector<int64_t> built(histogram.size());
  stream.download(histogram.data(), std::span(built));

  format.wide = wide.empty() ? nullptr : wide.data();
  EXPECT_EQ(built, plain_histogram(bins, rows, format));
}

std::vector<cuda::RowEntry> random_entries(uint32_t count, uint32_t table_rows) {
  const Quantiser quantiser{.gradient_scale = 1 << narrow_bits, .hessian_scale = 1 << narrow_bits};
  std::vector<cuda::RowEntry> entries;
  for (uint32_t index = 0; index < count; ++index) {
    const Gradient gradient{(2 * RandomKey(1).unit(index)) - 1, RandomKey(2).unit(index)};
    entries.push_back({RandomKey(3).below(index, table_rows), quantiser.narrow(index, gradient)});
  }
  return entries;
}

TEST_F(GpuHistogram, MatchesAPlainLoopAtEveryWidth) {
  for (uint32_t width = 1; width <= 16; ++width) {
    SCOPED_TRACE(width);
    const RandomFeature feature{.bins = (1U << (width - 1)) + 1, .missing = 0.2};
    const Dataset data = random_dataset(131, std::vector(width < 14 ? 5 : 2, feature), width);
    expect_plain_histogram(data.bins, random_entries(300, 131), false);
  }
}

TEST_F(GpuHistogram, MatchesAPlainLoopOnFullGroupsAcrossSlices) {
  const Dataset data = random_dataset(1025, std::vector<RandomFeature>(41), 1);
  expect_plain_histogram(data.bins, random_entries(5000, 1025), true);
}

TEST_F(GpuHistogram, CarriesWideSumsOfEitherSign) {
  const Dataset data = random_dataset(333, assorted_features(), 1);
  std::vector<cuda::RowEntry> entries;
  std::vector<cuda::WidePair> wide;
  for (uint32_t row = 0; row < 333; ++row) {
    const int64_t size = (int64_t{RandomKey(1).bits(row)} * 321) >> (row % 40);
    entries.push_back({row, row});
    wide.push_back({row % 3 == 0 ? -size : size, size});
  }
  expect_plain_histogram(data.bins, entries, true, wide);
}

TEST_F(GpuHistogram, FlushesBeforeNarrowSumsOverflow) {
  // Every row has the largest gradient and the same bin. The emulated card makes eight slices.
  const Dataset data = random_dataset(1, {{.bins = 3}}, 1);
  const Quantiser quantiser{.gradient_scale = 1 << narrow_bits, .hessian_scale = 1 << narrow_bits};
  const std::vector<cuda::RowEntry> rows(9 * narrow_capacity, {0, quantiser.narrow(0, {1, 1})});
  expect_plain_histogram(data.bins, rows, false);
}

}  // namespace
}  // namespace boostbin::test
