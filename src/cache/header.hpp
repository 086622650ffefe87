#pragma once

// All that a bin cache holds besides its rows. docs/formats.md gives the layout.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "binning/bin_matrix.hpp"
#include "boostbin/parameters.hpp"
#include "data/fold_rule.hpp"
#include "data/schema.hpp"
#include "read/bytes/cache_signature.hpp"
#include "storage/container.hpp"

namespace boostbin {

constexpr FileKind cache_kind{
    .magic = cache_magic,
    .noun = "bin cache",
    .version = 1,
    .command = "bin",
    .remedy = "copy the file again, or make it afresh with 'boostbin bin'"};

struct CachePage {
  uint32_t rows = 0;
  uint64_t bytes = 0;
  uint64_t checksum = 0;
};

struct CacheHeader {
  Schema schema;
  CutMatrix cuts;
  ObjectiveKind objective = ObjectiveKind::squared;
  /// The values of the objective's own key, such as `quantiles`. Empty if none was given.
  std::vector<double> objective_values;
  /// As the user spelt them, which is how a model records them.
  ColumnParameters columns;
  int max_bins = 0;
  BadRows bad_rows = BadRows::error;
  /// If it names a column, the pages hold the units or the times.
  FoldRule rule;

  uint32_t rows = 0;
  /// One more than the highest query's number, or 0 without queries.
  uint32_t queries = 0;
  /// Tells which objectives the labels can serve, whichever rows are loaded.
  double lowest_label = 0;
  /// In the order of their rows, which is their order in the file.
  std::vector<CachePage> pages;
};

/// All but the pages. The objective in `parameters` is the resolved one.
CacheHeader describe_cache(const Parameters& parameters, const Schema& schema, const Dataset& data);

std::string encode_cache_header(const CacheHeader& header);

/// In every version, the header's length is the last of the file's first so many bytes.
constexpr size_t cache_prefix_bytes = 32;

/// Checks every count against the others. Throws `DataError`, naming `path`.
CacheHeader decode_cache_header(std::string_view bytes, const std::string& path);

/// The bits that each row takes in a page, besides its sparse entries and optional roles.
uint64_t least_row_bits(const CutMatrix& cuts);

}  // namespace boostbin
