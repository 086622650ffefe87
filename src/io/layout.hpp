#pragma once

#include <cstdint>

#include "boostbin/parameters.hpp"
#include "io/chunks.hpp"
#include "io/header.hpp"
#include "io/header_words.hpp"
#include "io/input.hpp"
#include "io/sample.hpp"

namespace boostbin {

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

  [[nodiscard]] bool is_sparse() const { return chunking.syntax.format == FileFormat::libsvm; }
};

/// Settles what `dialect` leaves open from the head of `input`, which is left at the first row.
Layout settle_layout(Input& input, const DialectParameters& dialect, const Expectation& expected);

}  // namespace boostbin
