#pragma once

// The parallel pass over a file. Each thread reads a piece, and guesses that the piece's first line
// end also ends a record. In turn, the threads then check their guesses and hand on their
// unfinished last records, which costs one record each. Only a piece that starts inside a quoted
// line break is scanned again. What a thread is left with is a chunk of whole records.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "read/bytes/input.hpp"
#include "read/delimited/syntax.hpp"

namespace boostbin {

struct ColumnBatch;

/// Whole records of text, or else a batch of rows from a columnar source.
struct Chunk {
  std::span<char> text;
  ColumnBatch* batch = nullptr;
};

/// What happens to each chunk, in this order. `worker` is below `worker_count()`, and stays with
/// its chunk throughout.
struct ChunkStages {
  /// In parallel. Returns the lines of its text, and may throw `TextError`.
  std::function<size_t(size_t worker, Chunk chunk)> parse;
  /// In the file's order.
  std::function<void(size_t worker)> number;
  /// In parallel.
  std::function<void(size_t worker)> consume;
  /// In the file's order. Optional.
  std::function<void(size_t worker)> emit;
};

struct Chunking {
  Syntax syntax;
  /// The number of the line at which the rows start.
  uint64_t first_line = 1;
  size_t piece_bytes = 0;
};

/// Runs `stages` over the rest of `input`. Of several faults, the first in the file is thrown.
void for_each_chunk(Input& input, const Chunking& chunking, const ChunkStages& stages);

/// The fault of a line that has not ended within `max_line_bytes`.
[[noreturn]] void fail_long_line(const std::string& file, uint64_t line);

/// Makes later passes use pieces of this size, so that tests can put a cut at every byte.
/// Zero restores the usual sizes.
void force_piece_bytes(size_t bytes);

}  // namespace boostbin
