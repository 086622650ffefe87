#pragma once

// The parallel pass over a Parquet file. A column can only be decoded in order, so the threads
// follow one another across the columns, each with its own batch of rows. That keeps them busy even
// in a file of one row group, and holds only a page of each column and a batch for each thread.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "read/delimited/chunks.hpp"
#include "read/delimited/sample.hpp"
#include "read/source.hpp"

namespace boostbin {

struct ParquetPass {
  /// The rows to read, counted from 0. `end` may lie past the last.
  uint64_t begin = 0;
  uint64_t end = std::numeric_limits<uint64_t>::max();
  /// Columns to read besides the source's features and roles.
  std::span<const uint32_t> extra_columns;
  /// Makes batches this many times smaller.
  size_t block_divisor = 1;
};

/// Runs `stages` over rows of a bound source. Of several faults in cells, the first is thrown.
void for_each_batch(const Source& source, const ParquetPass& pass, const ChunkStages& stages);

/// The first rows of a bound source. Cells are empty but for those of its features and roles.
Sample sample_parquet(const Source& source);

}  // namespace boostbin
