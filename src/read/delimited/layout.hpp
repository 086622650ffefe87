#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "boostbin/parameters.hpp"
#include "read/bytes/input.hpp"
#include "read/delimited/chunks.hpp"
#include "read/delimited/header.hpp"
#include "read/delimited/header_words.hpp"
#include "read/delimited/sample.hpp"

namespace boostbin {

class ParquetFile;

/// How one file is laid out.
struct Layout {
  Chunking chunking;
  /// The bytes before the first row.
  uint64_t rows_offset = 0;
  /// CSV: one for each column. Those without a name of their own are `c1`, `c2` and so on.
  Names names;
  std::vector<bool> unnamed;
  bool has_header = false;
  uint64_t header_line = 1;
  HeaderWords header_words;
  /// LibSVM: whether rows carry `qid:`.
  bool has_queries = false;
  /// CSV: the first rows that have the right width, once they have been sampled.
  Sample sample;
  /// Set only for Parquet, which is otherwise like CSV with a header.
  std::shared_ptr<const ParquetFile> parquet;

  [[nodiscard]] bool is_sparse() const { return chunking.syntax.format == FileFormat::libsvm; }
  /// Whether the file says that a column holds something other than strings.
  [[nodiscard]] bool is_typed(uint32_t column) const;
  /// How a message names a line of `file`. Parquet has rows instead, and 0 for its header.
  [[nodiscard]] std::string place(const std::string& file, uint64_t line) const;
};

/// Settles what `dialect` leaves open from the head of `input`, which is left at the first row.
Layout resolve_layout(const InputFile& file, Input& input, const DialectParameters& dialect,
                      const Expectation& expected);

}  // namespace boostbin
