#include "cuda/columns.hpp"
#include "cuda/launch.cuh"

namespace boostbin::cuda {
namespace {

struct ColumnCopy {
  PackedSymbols<const uint32_t> from;
  PackedSymbols<uint32_t> to;
};

__global__ void copy_columns_kernel(DeviceSpan<const ColumnCopy> copies,
                                    DeviceSpan<const RowEntry> rows) {
  const ColumnCopy copy = copies[blockIdx.y];
  for (const size_t word : grid_range(words_for_symbols(rows.size, copy.to.width))) {
    copy.to.fill_word(word, rows.size, [&](size_t index) { return copy.from[rows[index].row]; });
  }
}

__global__ void renumber_kernel(DeviceSpan<RowEntry> rows) {
  for (const size_t index : grid_range(rows.size)) rows[index].row = static_cast<uint32_t>(index);
}

// Batches meet in the middle of words, so this takes the atomic writer.
__global__ void pack_entries_kernel(DeviceSpan<const uint32_t> batch, size_t first,
                                    PackedSymbols<uint32_t> packed) {
  for (const size_t index : grid_range(batch.size))
    packed.atomic_write(first + index, batch[index]);
}

size_t column_words(const BinMatrix& matrix, size_t feature, size_t rows) {
  return matrix.features()[feature].sparse
             ? 0
             : words_for_symbols(rows, matrix.columns[feature].bits());
}

size_t dense_words(const BinMatrix& matrix, size_t rows) {
  size_t words = 0;
  for (size_t feature = 0; feature < matrix.features().size(); ++feature) {
    words += column_words(matrix, feature, rows);
  }
  return words;
}

size_t sparse_words(const BinMatrix& matrix) {
  return words_for_symbols(matrix.sparse.entries.size(), symbol_width(matrix.cuts.total_bins()));
}

}  // namespace

size_t DeviceColumns::bytes_needed(const BinMatrix& matrix, size_t rows) {
  return ((dense_words(matrix, rows) + sparse_words(matrix)) * sizeof(uint32_t)) +
         (matrix.sparse.row_starts.size() * sizeof(uint64_t));
}

DeviceColumns::DeviceColumns(const BinMatrix& matrix, size_t capacity)
    : dense_words_(dense_words(matrix, capacity)) {
  const uint32_t* words = dense_words_.data();
  for (size_t feature = 0; feature < matrix.features().size(); ++feature) {
    columns_.push_back({matrix.features()[feature], {words, matrix.columns[feature].bits()}});
    words += column_words(matrix, feature, capacity);
  }
}

DeviceColumns::DeviceColumns(Stream& stream, const BinMatrix& matrix)
    : DeviceColumns(matrix, matrix.rows) {
  stream.clear(dense_words_.edit());
  upload_sparse(stream, matrix);
  for (size_t feature = 0; feature < columns_.size(); ++feature) {
    DeviceColumn& column = columns_[feature];
    if (column.bins.sparse) {
      column = {column.bins, sparse_.entries, sparse_.row_starts};
    } else {
      // A host column is packed in the same way already.
      const size_t bytes = divide_up(size_t{matrix.rows} * column.cells.width, 8);
      stream.upload_bytes(std::as_bytes(matrix.columns[feature].bytes().first(bytes)),
                          words_of(feature));
    }
  }
}

uint32_t* DeviceColumns::words_of(size_t feature) {
  return dense_words_.data() + (columns_[feature].cells.words - dense_words_.data());
}

void DeviceColumns::upload_sparse(Stream& stream, const BinMatrix& matrix) {
  constexpr size_t batch_entries = size_t{1} << 18;
  row_starts_ = stream.upload(std::span(matrix.sparse.row_starts));
  sparse_words_ = DeviceBuffer<uint32_t>(sparse_words(matrix));
  const PackedSymbols<uint32_t> packed{sparse_words_.data(),
                                       symbol_width(matrix.cuts.total_bins())};
  sparse_ = {row_starts_.data(), packed};

  stream.clear(sparse_words_.edit());
  const std::span<const uint32_t> entries = matrix.sparse.entries;
  for (size_t first = 0; first < entries.size(); first += batch_entries) {
    const auto batch = entries.subspan(first, std::min(batch_entries, entries.size() - first));
    launch(stream, pack_entries_kernel, fill_card(stream, batch.size()), stream.send(batch), first,
           packed);
    stream.wait();
  }
}

void DeviceColumns::copy_rows(Stream& stream, const DeviceColumns& source,
                              DeviceSpan<RowEntry> rows) {
  std::vector<ColumnCopy> copies;
  for (size_t feature = 0; feature < columns_.size(); ++feature) {
    const PackedSymbols<const uint32_t> from = source[feature].cells;
    copies.push_back({from, {words_of(feature), from.width}});
  }
  launch(stream, copy_columns_kernel, fill_card(stream, rows.size, copies.size()),
         stream.send(copies), rows);
  launch(stream, renumber_kernel, fill_card(stream, rows.size), rows);
}

Route DeviceColumns::route(Stream& stream, const Split& split) const {
  return {columns_[split.feature], split.position, split.missing_goes_left,
          send_bits(stream, split.left_bins)};
}

}  // namespace boostbin::cuda
