#include "cpu/histogram.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "cpu/histogram_sums.hpp"

namespace boostbin::cpu {
namespace {

/// Rows are fetched from memory this far ahead, and into the first cache only shortly before use.
constexpr size_t lookahead = 96;
constexpr size_t near_lookahead = 16;
constexpr size_t batch_rows = 256;

struct Batch {
  /// Readable for `lookahead` more, which are valid row numbers.
  const uint32_t* rows = nullptr;
  size_t count = 0;
  /// What each row adds. Null if that is the pair in its gradient slot.
  const uint64_t* addends = nullptr;
  /// The pairs to write to the slots first, by row number. Null below the root.
  const uint32_t* pairs = nullptr;
};

/// Spreads a narrow pair over the two halves of a cell.
uint64_t widen(uint32_t pair) {
  const Sums row = Quantiser::unpack(pair);
  return (static_cast<uint64_t>(row.gradient) << 32) + row.hessian;
}

uint64_t addend_of(const Batch& batch, size_t index, uint8_t* gradient_slot) {
  if (batch.addends != nullptr) return batch.addends[index];
  uint32_t pair = 0;
  if (batch.pairs != nullptr) {
    pair = batch.pairs[batch.rows[index]];
    std::memcpy(gradient_slot, &pair, gradient_slot_bytes);
  } else {
    std::memcpy(&pair, gradient_slot, gradient_slot_bytes);
  }
  return widen(pair);
}

bool has_gradient_slots(const HistogramJob& job, Channel channel) {
  return channel == Channel::narrow_pair && !job.tile->is_sparse() &&
         job.tile->dense.has_gradient_slots;
}

/// The hot loop. `add_bytes(codes, addend)` updates the cells of a row's byte columns.
template <bool HasWords>
void add_rows(DenseRows& dense, Batch batch, uint64_t* cells, auto add_bytes) {
  uint8_t* bytes = dense.bytes.data();
  const size_t stride = dense.stride;
  const size_t word_columns = HasWords ? dense.word_columns : 0;
  uint64_t* word_cells = cells + (size_t{dense.byte_columns} * byte_column_cells);
  for (size_t index = 0; index < batch.count; ++index) {
    __builtin_prefetch(bytes + (batch.rows[index + lookahead] * stride), 0, 2);
    __builtin_prefetch(bytes + (batch.rows[index + near_lookahead] * stride));
    uint8_t* row = bytes + (batch.rows[index] * stride);
    const uint64_t addend = addend_of(batch, index, row + stride - gradient_slot_bytes);
    for (size_t column = 0; column < word_columns; ++column) {
      word_cells[packed_bin<16>(row, column)] += addend;
    }
    add_bytes(row + (2 * word_columns), addend);
  }
}

template <bool HasWords, size_t Columns>
void add_all_columns(DenseRows& dense, Batch batch, uint64_t* cells) {
  add_rows<HasWords>(dense, batch, cells, [cells](const uint8_t* codes, uint64_t addend) {
    // Reading several codes before any cell is written keeps the loads clear of the stores.
    constexpr size_t group = 6;
#pragma GCC unroll 8
    for (size_t first = 0; first < Columns; first += group) {
      std::array<size_t, group> own;
      const size_t count = std::min(group, Columns - first);
#pragma GCC unroll 8
      for (size_t next = 0; next < count; ++next) own[next] = codes[first + next];
#pragma GCC unroll 8
      for (size_t next = 0; next < count; ++next) {
        (cells + ((first + next) * byte_column_cells))[own[next]] += addend;
      }
    }
  });
}

template <bool HasWords>
void add_dense(DenseRows& dense, std::span<const uint32_t> used, Batch batch, uint64_t* cells) {
  static constexpr auto by_width = []<size_t... Columns>(std::index_sequence<Columns...>) {
    return std::array{&add_all_columns<HasWords, Columns>...};
  }(std::make_index_sequence<tile_code_bytes + 1>());
  // A few unused columns cost less than choosing among them.
  if (4 * used.size() >= 3 * size_t{dense.byte_columns}) {
    by_width[dense.byte_columns](dense, batch, cells);
    return;
  }
  add_rows<HasWords>(dense, batch, cells, [cells, used](const uint8_t* codes, uint64_t addend) {
#pragma GCC unroll 4
    for (const size_t column : used) cells[(column * byte_column_cells) + codes[column]] += addend;
  });
}

template <typename Cell>
void add_sparse(const uint64_t* starts, const Cell* entries, Batch batch,
                uint64_t* __restrict cells) {
  // A sparse row is long, so fewer rows ahead is as far in time.
  constexpr size_t rows_ahead = 16;
  constexpr size_t lines_ahead = 3;
  constexpr size_t group = 4;
  for (size_t index = 0; index < batch.count; ++index) {
    __builtin_prefetch(starts + batch.rows[index + (2 * rows_ahead)]);
    const Cell* ahead = entries + starts[batch.rows[index + rows_ahead]];
    for (size_t line = 0; line < lines_ahead; ++line) {
      __builtin_prefetch(ahead + (line * 64 / sizeof(Cell)), 0, 2);
    }
    const uint64_t addend = batch.addends[index];
    const uint32_t row = batch.rows[index];
    const Cell* next = entries + starts[row];
    size_t left = starts[row + 1] - starts[row];
    for (; left >= group; left -= group, next += group) {
      for (size_t place = 0; place < group; ++place) cells[next[place]] += addend;
    }
    // Adding nothing to the next row's first cells costs less than a branch that is not foreseen.
    // After the last row, those are the padding's zeros.
    for (size_t place = 0; place < group - 1; ++place) {
      cells[next[place]] += addend & -static_cast<uint64_t>(place < left);
    }
  }
}

/// Fetches the first batch's worth of a range of the order.
void prefetch_places(const RowOrder& order, Range places) {
  const size_t end = std::min<size_t>(places.end, places.begin + batch_rows + lookahead);
  for (size_t place = places.begin; place < end; place += 64 / sizeof(BlockRow)) {
    __builtin_prefetch(&order.rows[place], 0, 2);
  }
}

}  // namespace

HistogramFiller::HistogramFiller(size_t most_cells)
    : cells_(most_cells, Paging::never),
      rows_(batch_rows + (2 * lookahead)),
      addends_(batch_rows + lookahead) {}

void HistogramFiller::fill(const HistogramJob& job, const TileHistogram& out) {
  if (job.wide) {
    fill_channel(job, Channel::wide_gradient, out);
    fill_channel(job, Channel::wide_hessian, out);
  } else {
    fill_channel(job, Channel::narrow_pair, out);
  }
  if (out.layout.counts_rows) fill_channel(job, Channel::row_count, out);
}

void HistogramFiller::fill_channel(const HistogramJob& job, Channel channel,
                                   const TileHistogram& out) {
  const bool may_overflow = channel == Channel::narrow_pair && !out.layout.packed;
  size_t rows_in_cells = 0;
  bool first = true;
  // Packed cells of the sparse tile are the same as its bins, so they are filled in place.
  const bool in_place =
      job.tile->is_sparse() && channel == Channel::narrow_pair && out.layout.packed;
  uint64_t* const cells = in_place ? reinterpret_cast<uint64_t*>(out.data) : cells_.data();
  if (in_place) std::fill_n(cells, out.bins, 0);
  const auto drain = [&] {
    add_staged(job, channel, staged_, cells);
    for (const Fold fold : job.tile->folds) cells[fold.to] += cells[fold.from];
    if (in_place) return;
    drain_cells(job, channel, cells_.data(), std::exchange(first, false), out);
    std::fill_n(cells_.data(), job.tile->cells, 0);
    rows_in_cells = 0;
  };
  for (const Block& block : job.blocks) {
    Range rest = block.nodes[job.node];
    const Range next = &block != &job.blocks.back() ? (&block + 1)->nodes[job.node] : Range();
    if (may_overflow && rows_in_cells + rest.size() > narrow_capacity) drain();
    rows_in_cells += rest.size();
    while (rest.size() > 0) {
      const uint32_t count = std::min<size_t>(rest.size(), batch_rows + lookahead - staged_);
      stage(job, channel, block.rows.begin, {rest.begin, rest.begin + count});
      rest.begin += count;
      if (rest.size() > 0) prefetch_places(*job.order, rest);
      if (rest.size() < batch_rows) prefetch_places(*job.order, next);
      if (staged_ == batch_rows + lookahead) add_staged(job, channel, batch_rows, cells);
    }
  }
  drain();
}

void HistogramFiller::stage(const HistogramJob& job, Channel channel, uint32_t first_row,
                            Range places) {
  const RowOrder& order = *job.order;
  const std::span rows(&rows_[staged_], places.size());
  const std::span addends(&addends_[staged_], places.size());
  std::ranges::transform(std::span(&order.rows[places.begin], places.size()), rows.begin(),
                         [=](BlockRow row) { return first_row + row; });
  staged_ += places.size();
  if (has_gradient_slots(job, channel)) return;
  if (channel == Channel::narrow_pair) {
    std::ranges::transform(rows, addends.begin(),
                           [&](uint32_t row) { return widen(order.pairs[row]); });
  } else if (channel == Channel::row_count) {
    std::ranges::fill(addends, 1);
  } else {
    const auto& wide =
        channel == Channel::wide_gradient ? order.wide_gradients : order.wide_hessians;
    std::ranges::transform(rows, addends.begin(), [&](uint32_t row) { return wide[row]; });
  }
}

void HistogramFiller::add_staged(const HistogramJob& job, Channel channel, size_t count,
                                 uint64_t* cells) {
  Tile& tile = *job.tile;
  const Batch batch{.rows = rows_.data(),
                    .count = count,
                    .addends = has_gradient_slots(job, channel) ? nullptr : addends_.data(),
                    .pairs = job.node == 0 ? job.order->pairs.data() : nullptr};
  const SparseCells& sparse = tile.sparse;
  if (!tile.is_sparse()) {
    (tile.dense.word_columns > 0 ? add_dense<true> : add_dense<false>)(tile.dense, job.byte_columns,
                                                                       batch, cells);
  } else if (sparse.wide.empty()) {
    add_sparse(sparse.row_starts.data(), sparse.narrow.data(), batch, cells);
  } else {
    add_sparse(sparse.row_starts.data(), sparse.wide.data(), batch, cells);
  }
  staged_ -= count;
  std::copy_n(&rows_[count], staged_, rows_.data());
  if (batch.addends != nullptr) std::copy_n(&addends_[count], staged_, addends_.data());
}

}  // namespace boostbin::cpu
