#include "binning/bin_matrix.hpp"

#include <algorithm>
#include <ranges>

#include "base/parallel.hpp"

namespace boostbin {
namespace {

template <typename T>
std::vector<T> pick(const std::vector<T>& values, std::span<const uint32_t> chosen) {
  std::vector<T> picked(values.empty() ? 0 : chosen.size());
  for (size_t index = 0; index < picked.size(); ++index) picked[index] = values[chosen[index]];
  return picked;
}

SparseRows pick(const SparseRows& all, std::span<const uint32_t> chosen) {
  if (all.row_starts.empty()) return {};
  SparseRows picked{.row_starts = Buffer<uint64_t>(chosen.size() + 1)};
  for (size_t index = 0; index < chosen.size(); ++index) {
    picked.row_starts[index + 1] = picked.row_starts[index] + all.row(chosen[index]).size();
  }
  picked.entries = Buffer<uint32_t>(picked.row_starts[chosen.size()]);
  for (size_t index = 0; index < chosen.size(); ++index) {
    std::ranges::copy(all.row(chosen[index]), &picked.entries[picked.row_starts[index]]);
  }
  return picked;
}

}  // namespace

Bin BinMatrix::at(size_t row, size_t feature) const {
  const FeatureBins& bins = features()[feature];
  if (!bins.sparse) return columns[feature].at(row);
  for (const uint32_t entry : sparse.row(row)) {
    if (entry - bins.first < bins.count) return static_cast<Bin>(entry - bins.first);
  }
  return bins.common;
}

std::vector<uint32_t> BinMatrix::varying_features() const {
  std::vector<uint32_t> stored(cuts.total_bins());
  for (const uint32_t entry : sparse.entries) ++stored[entry];
  const auto varies = [&](uint32_t feature) {
    const FeatureBins& bins = features()[feature];
    if (bins.sparse) {
      return std::ranges::any_of(std::span(stored).subspan(bins.first, bins.count),
                                 [&](uint32_t count) { return count != 0 && count != rows; });
    }
    const Bin first = columns[feature].at(0);
    return std::ranges::any_of(std::views::iota(0U, rows),
                               [&](uint32_t row) { return columns[feature].at(row) != first; });
  };
  std::vector<uint32_t> varying;
  for (uint32_t feature = 0; feature < columns.size(); ++feature) {
    if (varies(feature)) varying.push_back(feature);
  }
  return varying;
}

BinMatrix BinMatrix::subset(std::span<const uint32_t> chosen) const {
  BinMatrix picked{.cuts = cuts,
                   .rows = static_cast<uint32_t>(chosen.size()),
                   .columns = std::vector<DenseColumn>(columns.size()),
                   .sparse = pick(sparse, chosen)};
  parallel_for(columns.size(), [&](size_t feature) {
    if (features()[feature].sparse) return;
    std::vector<Bin> bins(chosen.size());
    for (size_t row = 0; row < bins.size(); ++row) bins[row] = columns[feature].at(chosen[row]);
    picked.columns[feature] = DenseColumn(picked.rows, features()[feature].count);
    picked.columns[feature].write(0, bins);
  });
  return picked;
}

Dataset Dataset::subset(std::span<const uint32_t> chosen) const {
  return {.bins = bins.subset(chosen),
          .targets = {.labels = pick(targets.labels, chosen),
                      .weights = pick(targets.weights, chosen),
                      .offsets = pick(targets.offsets, chosen),
                      .groups = pick(targets.groups, chosen),
                      .events = pick(targets.events, chosen)}};
}

}  // namespace boostbin
