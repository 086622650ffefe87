#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "boostbin/parameters.hpp"
#include "read/delimited/chunks.hpp"
#include "read/delimited/header.hpp"
#include "read/delimited/header_words.hpp"
#include "read/delimited/sample.hpp"

namespace boostbin {

/// How one source is laid out.
struct Layout {
  /// Otherwise it is columnar, and like CSV with a header.
  bool is_text = true;
  Chunking chunking;
  /// The bytes before the first row.
  uint64_t rows_offset = 0;
  /// One for each column. Those without a name of their own are `c1`, `c2` and so on.
  Names names;
  std::vector<bool> unnamed;
  /// Columnar: whether each column holds something other than strings.
  std::vector<bool> typed;
  bool has_header = false;
  uint64_t header_line = 1;
  HeaderWords header_words;
  /// Sparse: whether rows carry a query.
  bool has_queries = false;
  /// The first rows that have the right width, once they have been sampled.
  Sample sample;

  [[nodiscard]] bool is_sparse() const { return chunking.syntax.format == FileFormat::libsvm; }
  /// Sparse text has no named columns. A sparse matrix has those of its roles.
  [[nodiscard]] bool is_libsvm() const { return is_text && is_sparse(); }
  [[nodiscard]] bool is_typed(uint32_t column) const { return !is_text && typed[column]; }
  /// How a message names a line of `file`. A columnar one has rows instead, and 0 for its header.
  [[nodiscard]] std::string place(const std::string& file, uint64_t line) const {
    return line == 0 ? file : file + (is_text ? ":" : ": row ") + std::to_string(line);
  }
};

}  // namespace boostbin
