#pragma once

// The histogram's inner loops: one block adds some rows of one node for one part of the matrix.
//
// A thread takes four columns of a row, so a warp reads whole rows and a row's gradient is one
// broadcast. Shared memory is laid out bin by bin, and the threads of neighbouring rows take their
// four columns in different orders. In a full group each lane is then always in a column, and so a
// bank, of its own: no data can make the atomics collide.

#include "cuda/histogram.hpp"
#include "cuda/launch.cuh"

namespace boostbin::cuda {

constexpr uint32_t histogram_threads = 512;

/// Calls `add(load(entry), column, bin)` for the cells of the columns in use. `Width` is that of
/// the symbols, or 0 if the compiler is not to know it.
template <uint32_t Width, typename Load, typename Add>
BOOSTBIN_DEVICE void for_each_cell(const HistogramPart& part, DeviceSpan<const RowEntry> rows,
                                   Load load, Add add) {
  // Gathers are slow to arrive, so a thread asks for several rows before it uses any.
  constexpr uint32_t rows_in_flight = 4;
  const PackedSymbols<const uint32_t> cells{in_global_memory(part.cells.words),
                                            Width != 0 ? Width : part.cells.width};
  const uint32_t quads = part.shape.columns / quad_columns;
  const uint32_t own_quad = threadIdx.x % quads;
  const uint32_t first_row = threadIdx.x / quads;
  const uint32_t row_step = histogram_threads / quads;
  const auto count = static_cast<uint32_t>(rows.size);

  uint32_t used = 0;
  for (uint32_t place = 0; place < quad_columns; ++place) {
    const bool in_use = part.first_bins[(own_quad * quad_columns) + place] != HistogramPart::unused;
    used |= (in_use ? 1U : 0U) << place;
  }
  if (used == 0) return;

  for (uint32_t start = first_row; start < count; start += rows_in_flight * row_step) {
    RowEntry entries[rows_in_flight];
    uint64_t symbols[rows_in_flight];
    for (uint32_t item = 0; item < rows_in_flight; ++item) {
      entries[item] = in_global_memory(rows.data)[smaller(start + (item * row_step), count - 1)];
    }
    for (uint32_t item = 0; item < rows_in_flight; ++item) {
      symbols[item] = cells.quad((size_t{entries[item].row} * quads) + own_quad);
    }
    for (uint32_t item = 0; item < rows_in_flight; ++item) {
      if (start + (item * row_step) >= count) break;
      const auto amount = load(entries[item]);
      for (uint32_t turn = 0; turn < quad_columns; ++turn) {
        const uint32_t place = (first_row + turn) % quad_columns;
        const auto bin = static_cast<uint32_t>(symbols[item] >> (place * cells.width));
        if ((used >> place & 1) != 0) {
          add(amount, (own_quad * quad_columns) + place, bin & cells.mask());
        }
      }
    }
  }
}

/// Two 32-bit sums for each bin of a group, in shared memory. They are zero between uses.
class SharedHistogram {
 public:
  BOOSTBIN_DEVICE explicit SharedHistogram(const HistogramPart& part)
      : part_(part),
        columns_(part.shape.columns),
        bins_(part.shape.bins),
        firsts_(shared_memory<uint32_t>()),
        seconds_(firsts_ + (columns_ * bins_)) {
    for (const size_t word : block_range(2 * columns_ * bins_)) firsts_[word] = 0;
    __syncthreads();
  }

  /// The usual path: a narrow gradient and hessian, for at most `narrow_capacity` rows.
  BOOSTBIN_DEVICE void add_pairs(DeviceSpan<const RowEntry> rows, int64_t* gradients,
                                 int64_t* hessians) const {
    const auto load = [](RowEntry entry) { return Quantiser::unpack(entry.gradient); };
    const auto add = [this](const Sums& sums, uint32_t column, uint32_t bin) {
      atomicAdd(&firsts_[cell(column, bin)], static_cast<uint32_t>(sums.gradient));
      atomicAdd(&seconds_[cell(column, bin)], static_cast<uint32_t>(sums.hessian));
    };
    if (part_.cells.width == 8) {
      for_each_cell<8>(part_, rows, load, add);
    } else if (part_.cells.width == 16) {
      for_each_cell<16>(part_, rows, load, add);
    } else {
      for_each_cell<0>(part_, rows, load, add);
    }
    flush([=](size_t bin, uint32_t first, uint32_t second) {
      atomic_add(gradients[bin], static_cast<int32_t>(first));
      atomic_add(hessians[bin], second);
    });
  }

  /// One 64-bit amount for each row, as a low and a high word. Whoever wraps the low one carries.
  template <typename Load>
  BOOSTBIN_DEVICE void add_wide(DeviceSpan<const RowEntry> rows, Load load, int64_t* plane) const {
    for_each_cell<0>(part_, rows, load, [this](int64_t amount, uint32_t column, uint32_t bin) {
      const auto low = static_cast<uint32_t>(amount);
      const bool carries = atomicAdd(&firsts_[cell(column, bin)], low) + low < low;
      const uint32_t high = static_cast<uint32_t>(amount >> 32) + (carries ? 1 : 0);
      if (high != 0) atomicAdd(&seconds_[cell(column, bin)], high);
    });
    flush([=](size_t bin, uint32_t low, uint32_t high) {
      atomic_add(plane[bin], static_cast<int64_t>((uint64_t{high} << 32) | low));
    });
  }

 private:
  [[nodiscard]] BOOSTBIN_DEVICE uint32_t cell(uint32_t column, uint32_t bin) const {
    return (bin * columns_) + column;
  }

  /// Neighbouring threads take four bins of a column, which are one sector of global memory.
  template <typename Store>
  BOOSTBIN_DEVICE void flush(Store store) const {
    constexpr uint32_t sector_bins = 4;
    const uint32_t column = threadIdx.x / sector_bins % columns_;
    const uint32_t first_bin =
        (threadIdx.x / sector_bins / columns_ * sector_bins) + (threadIdx.x % sector_bins);
    const size_t offset = part_.first_bins[column];
    __syncthreads();
    for (uint32_t bin = first_bin; bin < bins_; bin += histogram_threads / columns_) {
      const uint32_t first = firsts_[cell(column, bin)];
      const uint32_t second = seconds_[cell(column, bin)];
      if ((first | second) == 0) continue;
      firsts_[cell(column, bin)] = 0;
      seconds_[cell(column, bin)] = 0;
      store(offset + bin, first, second);
    }
    __syncthreads();
  }

  const HistogramPart& part_;
  uint32_t columns_;
  uint32_t bins_;
  uint32_t* firsts_;
  uint32_t* seconds_;
};

BOOSTBIN_DEVICE void add_to_bin(const SumFormat& format, int64_t* histogram, size_t bin,
                                const Sums& sums) {
  atomic_add(histogram[bin], sums.gradient);
  atomic_add(histogram[format.bins + bin], sums.hessian);
  if (format.counts_rows) atomic_add(histogram[(2 * format.bins) + bin], sums.rows);
}

/// For features too big for shared memory. Their rows are spread thinly, so few atomics collide.
BOOSTBIN_DEVICE void add_big_group(const HistogramPart& part, DeviceSpan<const RowEntry> rows,
                                   const SumFormat& format, int64_t* histogram) {
  for_each_cell<0>(
      part, rows, [&](RowEntry entry) { return format.of_row(entry); },
      [&](const Sums& sums, uint32_t column, uint32_t bin) {
        add_to_bin(format, histogram, size_t{part.first_bins[column]} + bin, sums);
      });
}

BOOSTBIN_DEVICE void add_sparse(const DeviceSparseRows& sparse, DeviceSpan<const RowEntry> rows,
                                const SumFormat& format, int64_t* histogram) {
  constexpr uint32_t row_lanes = 8;
  for (const size_t item : block_range(rows.size * row_lanes)) {
    const RowEntry entry = rows[item / row_lanes];
    const Sums sums = format.of_row(entry);
    const uint64_t begin = sparse.row_starts[entry.row] + (item % row_lanes);
    const uint64_t end = sparse.row_starts[size_t{entry.row} + 1];
    for (uint64_t place = begin; place < end; place += row_lanes) {
      add_to_bin(format, histogram, sparse.entries[place], sums);
    }
  }
}

}  // namespace boostbin::cuda
