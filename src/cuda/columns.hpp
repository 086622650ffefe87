#pragma once

// The bins in the form that sends rows left or right: a column for each dense feature, and packed
// CSR for the sparse ones.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/packed_symbols.hpp"
#include "binning/bin_matrix.hpp"
#include "cuda/node_task.hpp"
#include "cuda/stream.hpp"
#include "tree/backend.hpp"

namespace boostbin::cuda {

/// As `SparseRows`. Null when no feature is sparse.
struct DeviceSparseRows {
  const uint64_t* row_starts = nullptr;
  PackedSymbols<const uint32_t> entries;
};

/// All that is needed to read one feature.
struct DeviceColumn {
  FeatureBins bins;
  /// A dense feature's bins, or else all the sparse entries.
  PackedSymbols<const uint32_t> cells;
  const uint64_t* row_starts = nullptr;

  [[nodiscard]] BOOSTBIN_HOST_DEVICE Bin at(size_t row) const {
    if (!bins.sparse) return static_cast<Bin>(cells[row]);
    const uint64_t end = row_starts[row + 1];
    for (uint64_t entry = row_starts[row]; entry < end; ++entry) {
      const uint32_t bin = cells[entry] - bins.first;
      if (bin < bins.count) return static_cast<Bin>(bin);
    }
    return bins.common;
  }
};

/// A split, ready for the device.
struct Route {
  DeviceColumn column;
  uint32_t position = 0;
  bool missing_goes_left = false;
  BitSpan<const uint32_t> left_bins;

  [[nodiscard]] BOOSTBIN_HOST_DEVICE bool sends_left(size_t row) const {
    return goes_left(column.at(row), column.bins, position, missing_goes_left, left_bins);
  }
};

/// A device copy of a set, which lasts until the stream's next wait.
inline BitSpan<const uint32_t> send_bits(Stream& stream, const BitField& bits) {
  const DeviceSpan<uint32_t> words = stream.send(bits.words());
  return {words.data, words.size};
}

class DeviceColumns {
 public:
  /// A copy of `matrix`.
  DeviceColumns(Stream& stream, const BinMatrix& matrix);
  /// Space for `capacity` rows of the dense features of `matrix`, for `copy_rows`.
  DeviceColumns(const BinMatrix& matrix, size_t capacity);

  static size_t bytes_needed(const BinMatrix& matrix, size_t rows);

  /// Copies these rows of `source`, and renumbers the entries to match.
  void copy_rows(Stream& stream, const DeviceColumns& source, DeviceSpan<RowEntry> rows);

  [[nodiscard]] const DeviceColumn& operator[](size_t feature) const { return columns_[feature]; }
  [[nodiscard]] DeviceSparseRows sparse() const { return sparse_; }
  /// Lasts until the stream's next wait.
  [[nodiscard]] Route route(Stream& stream, const Split& split) const;

 private:
  uint32_t* words_of(size_t feature);
  void upload_sparse(Stream& stream, const BinMatrix& matrix);

  DeviceBuffer<uint32_t> dense_words_;
  DeviceBuffer<uint64_t> row_starts_;
  DeviceBuffer<uint32_t> sparse_words_;
  DeviceSparseRows sparse_;
  std::vector<DeviceColumn> columns_;
};

}  // namespace boostbin::cuda
