#pragma once

// A page is a run of consecutive rows of a data set, as bytes: the unit in which binned rows are
// stored and sent. It means nothing without the cuts. docs/formats.md gives the layout.

#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "binning/bin_matrix.hpp"
#include "binning/bin_matrix_builder.hpp"
#include "binning/targets_builder.hpp"
#include "text/limits.hpp"

namespace boostbin {

/// Rows [begin, end), which may be none. The bytes depend on those rows alone.
std::string encode_page(const Dataset& data, uint32_t begin, uint32_t end);

/// What the cuts cannot say about a sound page, and how to refuse an unsound one.
struct PageRules {
  /// If above 0, every label is a whole number below it.
  uint32_t classes = 0;
  /// Every query's number is below it.
  uint32_t queries = max_table_rows;
  /// Starts each message.
  std::string origin = "a page of rows is damaged";
  std::string remedy;
};

/// Builds a data set from pages, which come from several threads in any order and must not overlap.
/// Their bytes are untrusted, and every fault throws `DataError`.
class DatasetAssembler {
 public:
  DatasetAssembler(const CutMatrix& cuts, uint32_t rows, PageRules rules = {});

  /// Places the page's rows from `first_row` on, and returns their number.
  uint32_t add(std::string_view page, uint32_t first_row);
  /// Places only rows [begin, end) of the page, with row `begin` at `first_row`.
  void add(std::string_view page, uint32_t first_row, uint32_t begin, uint32_t end);
  /// Every row must have been added.
  Dataset finish() &&;

 private:
  struct Part;

  void add_columns(ByteReader& page, const Part& part);
  void add_entries(ByteReader& page, const Part& part);
  void add_targets(ByteReader& page, const Part& part);
  void check_row(const ByteReader& page, std::span<const uint32_t> entries,
                 std::vector<uint32_t>& features) const;

  uint32_t rows_;
  PageRules rules_;
  BinMatrixBuilder matrix_;
  TargetsBuilder targets_;
  std::vector<uint32_t> dense_features_;
  /// The feature of each number that an entry may be. Empty when no feature is sparse.
  std::vector<uint32_t> feature_of_entry_;
  std::atomic<uint64_t> added_rows_ = 0;
};

}  // namespace boostbin
