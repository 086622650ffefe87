#pragma once

// What schema inference, the first pass over a table, finds.

#include <cstdint>
#include <vector>

#include "boostbin/parameters.hpp"
#include "data/row_block.hpp"
#include "data/schema.hpp"

namespace boostbin {

/// Sees the numbers of a table while its schema is still being inferred.
class SurveyObserver {
 public:
  SurveyObserver() = default;
  SurveyObserver(const SurveyObserver&) = delete;
  SurveyObserver& operator=(const SurveyObserver&) = delete;
  virtual ~SurveyObserver() = default;

  /// Before each pass: the rows that other ranks have ahead of this one's.
  virtual void start_after(uint32_t /*rows*/) {}
  /// Forget every block so far: inference is starting again with a revised type.
  virtual void restart() = 0;
  /// As a `BlockConsumer`. A block holds only the columns taken for numbers or dates, under
  /// provisional numbers counted from 0, and of the targets only the weights.
  virtual void observe(const RowBlock& block) = 0;
};

struct Survey {
  Schema schema;
  /// The one given, or else the one that follows from the columns.
  ObjectiveKind objective = ObjectiveKind::squared;
  /// Those of all ranks.
  uint32_t rows = 0;
  Shard shard;
  /// Whether any file gives sparse blocks.
  bool sparse = false;
  /// False if some columns are derived or ranked, which the observer has then yet to see.
  bool is_observed = true;

  struct ColumnFacts {
    /// Numbers and dates: the column's number in the observer's blocks.
    uint32_t observed_as = 0;
    /// Categories: the rows that hold each one.
    std::vector<uint32_t> category_rows;
  };
  /// One for each column of the schema.
  std::vector<ColumnFacts> columns;

  [[nodiscard]] uint32_t own_rows() const { return rows - shard.other_rows(); }
};

}  // namespace boostbin
