#include "cpu/histogram.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "cpu/histogram_sums.hpp"

namespace boostbin::cpu {
namespace {

/// How far ahead rows are fetched: about a memory latency's worth of work, several times over.
constexpr size_t lookahead = 32;
constexpr size_t batch_rows = 512;

struct Batch {
  /// Readable for `lookahead` more, which are valid row numbers.
  const uint32_t* rows;
  const uint64_t* addends;
  size_t count;
};

/// The hot loop. `add_row(codes, addend)` updates the cells of one row.
template <typename Code>
void for_each_row(const Code* codes, size_t stride, Batch batch, auto add_row) {
  for (size_t index = 0; index < batch.count; ++index) {
    __builtin_prefetch(codes + (batch.rows[index + lookahead] * stride));
    add_row(codes + (batch.rows[index] * stride), batch.addends[index]);
  }
}

template <typename Code>
void add_cell(uint64_t* cells, size_t column, Code code, uint64_t addend) {
  // Made opaque, the address stays one register plus a constant, which x86 adds to more cheaply.
  uint64_t* cell = cells + code;
  asm("" : "+r"(cell));
  cell[sizeof(Code) == 1 ? column * byte_column_cells : 0] += addend;
}

template <typename Code, size_t Columns>
void add_all_columns(const Code* codes, Batch batch, uint64_t* cells) {
  for_each_row(codes, std::bit_ceil(Columns), batch, [=](const Code* row, uint64_t addend) {
#pragma GCC unroll 32
    for (size_t column = 0; column < Columns; ++column)
      add_cell(cells, column, row[column], addend);
  });
}

template <typename Code>
void add_dense(const HistogramJob& job, const Code* codes, Batch batch, uint64_t* cells) {
  static constexpr auto by_width = []<size_t... Less>(std::index_sequence<Less...>) {
    return std::array{&add_all_columns<Code, Less + 1>...};
  }(std::make_index_sequence<tile_row_bytes / sizeof(Code)>());
  // A few unused columns cost less than choosing among them.
  if (4 * job.columns.size() > 3 * size_t{job.tile->columns}) {
    by_width[job.tile->columns - 1](codes, batch, cells);
    return;
  }
  for_each_row(codes, job.tile->stride, batch,
               [cells, columns = job.columns](const Code* row, uint64_t addend) {
#pragma GCC unroll 4
                 for (const uint32_t column : columns) add_cell(cells, column, row[column], addend);
               });
}

void add_sparse(const SparseRows& sparse, Batch batch, uint64_t* __restrict cells) {
  const uint64_t* starts = sparse.row_starts.data();
  const uint32_t* entries = sparse.entries.data();
  for (size_t index = 0; index < batch.count; ++index) {
    __builtin_prefetch(starts + batch.rows[index + (lookahead / 2)]);
    const uint32_t* ahead = entries + starts[batch.rows[index + (lookahead / 4)]];
    for (const size_t line : {0, 1, 2}) __builtin_prefetch(ahead + (16 * line));
    const uint64_t addend = batch.addends[index];
    const uint32_t* end = entries + starts[batch.rows[index] + 1];
#pragma GCC unroll 4
    for (const uint32_t* entry = entries + starts[batch.rows[index]]; entry < end; ++entry) {
      cells[*entry] += addend;
    }
  }
}

}  // namespace

HistogramFiller::HistogramFiller(size_t most_cells)
    : cells_(most_cells), rows_(batch_rows + (2 * lookahead)), addends_(batch_rows + lookahead) {}

void HistogramFiller::fill(const HistogramJob& job, const TileHistogram& out) {
  if (job.wide) {
    fill_channel(job, Channel::wide_gradient, out);
    fill_channel(job, Channel::wide_hessian, out);
  } else {
    fill_channel(job, Channel::narrow_pair, out);
  }
  if (out.planes > 2) fill_channel(job, Channel::row_count, out);
}

void HistogramFiller::fill_channel(const HistogramJob& job, Channel channel,
                                   const TileHistogram& out) {
  size_t rows_in_cells = 0;
  bool first = true;
  const auto drain = [&] {
    add_staged(job, staged_);
    for (const Fold& fold : job.tile->folds) cells_[fold.to] += cells_[fold.from];
    drain_cells(job, channel, cells_.data(), std::exchange(first, false), out);
    std::fill_n(cells_.data(), job.tile->cells, 0);
    rows_in_cells = 0;
  };
  for (const Block& block : job.blocks) {
    Range rest = block.nodes[job.node];
    if (&block != &job.blocks.back()) {
      const uint32_t next = (&block + 1)->nodes[job.node].begin;
      for (const size_t line : {0, 1, 2, 3}) {
        __builtin_prefetch(&job.order->rows[next + (16 * line)]);
        __builtin_prefetch(&job.order->pairs[next + (16 * line)]);
      }
    }
    if (channel == Channel::narrow_pair && rows_in_cells + rest.size() > narrow_capacity) drain();
    rows_in_cells += rest.size();
    while (rest.size() > 0) {
      const uint32_t count = std::min<size_t>(rest.size(), batch_rows + lookahead - staged_);
      stage(*job.order, channel, {rest.begin, rest.begin + count});
      rest.begin += count;
      if (staged_ == batch_rows + lookahead) add_staged(job, batch_rows);
    }
  }
  drain();
}

void HistogramFiller::stage(const RowOrder& order, Channel channel, Range places) {
  const std::span rows(&order.rows[places.begin], places.size());
  const std::span addends(&addends_[staged_], places.size());
  std::ranges::copy(rows, &rows_[staged_]);
  staged_ += places.size();
  if (channel == Channel::narrow_pair) {
    widen_pairs(&order.pairs[places.begin], addends);
  } else if (channel == Channel::row_count) {
    std::ranges::fill(addends, 1);
  } else {
    const auto& wide =
        channel == Channel::wide_gradient ? order.wide_gradients : order.wide_hessians;
    std::ranges::transform(rows, addends.begin(), [&](uint32_t row) { return wide[row]; });
  }
}

void HistogramFiller::add_staged(const HistogramJob& job, size_t count) {
  const Tile& tile = *job.tile;
  const Batch batch{rows_.data(), addends_.data(), count};
  if (tile.sparse != nullptr) {
    add_sparse(*tile.sparse, batch, cells_.data());
  } else if (tile.words.empty()) {
    add_dense(job, tile.bytes.data(), batch, cells_.data());
  } else {
    add_dense(job, tile.words.data(), batch, cells_.data());
  }
  staged_ -= count;
  std::copy_n(&rows_[count], staged_, rows_.data());
  std::copy_n(&addends_[count], staged_, addends_.data());
}

}  // namespace boostbin::cpu
