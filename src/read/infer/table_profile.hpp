#pragma once

// One pass over a table's features under their present plans, and what it gathers. A column of
// plain numbers pays for nothing but its count of missing values and strays.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "data/row_block.hpp"
#include "read/infer/column_plan.hpp"
#include "read/infer/profile.hpp"
#include "read/infer/row_numbers.hpp"
#include "read/infer/totals.hpp"
#include "read/infer/value_sample.hpp"
#include "read/rows.hpp"
#include "runtime/cluster.hpp"

namespace boostbin {

class TableProfile {
 public:
  TableProfile(std::span<const Source> sources, std::span<const ColumnPlan> plans,
               const Schema& schema, uint32_t rows_before);

  /// The stages of a chunk. The first leaves its numbers and dates in `block`.
  void parse(size_t worker, Rows& rows, const Source& source, RowBlock& block);
  void number(size_t worker, const RowBlock& block);
  /// Merges what every thread of every rank has seen. All that follows speaks of the whole table.
  void merge(Cluster& cluster);

  /// A column's place among those of its kind, numbers and dates being one.
  [[nodiscard]] uint32_t slot(size_t column) const { return slots_[column]; }
  [[nodiscard]] TextCounts& texts(size_t column) { return workers_[0].texts[slots_[column]]; }
  [[nodiscard]] const NumberCounts& numbers(size_t column) const {
    return workers_[0].numbers[slots_[column]];
  }
  [[nodiscard]] NumberClues clues(size_t source) const { return workers_[0].clues[source]; }
  /// Gives up the sample of a column of numbers or dates.
  std::vector<double> take_sorted(size_t column) { return sample_.take_sorted(slots_[column]); }
  bool may_join_numbers(size_t column) { return sample_.has_ties_beyond_float64(slots_[column]); }
  [[nodiscard]] bool numbers_the_rows(size_t column, uint32_t rows) const;

  /// The first source that writes a column of numbers both with its unit and without, if any.
  [[nodiscard]] const Source* source_mixing_units(size_t column) const;
  /// The first source in which a row that says `Total` is the sum of the others, if any.
  [[nodiscard]] const Source* source_with_total(size_t column) const;
  /// For these two, the roles count as further columns, in the order of `for_each_role`.
  [[nodiscard]] size_t first_role() const { return plans_.size(); }

 private:
  struct FileProfile {
    UnitUse unit;
    ColumnSums sums;

    void merge(const FileProfile& other);
  };

  struct Worker {
    std::vector<NumberCounts> numbers;
    std::vector<TextCounts> texts;
    /// For each source.
    std::vector<NumberClues> clues;
    /// For each source and then each column, if any column has a unit or a word for a total.
    std::vector<FileProfile> files;
    /// For each of `watched_`. The steps are those of the latest chunk.
    std::vector<Steps> steps;
    std::vector<DistinctSketch> distinct;
    /// The latest chunk's, for each column of numbers or dates and for a role.
    std::vector<std::vector<double>> values;
    std::vector<double> role_values;
    std::vector<uint8_t> total_rows;
  };

  void read_numbers(Worker& worker, size_t column, const Cells& cells, const Source& source,
                    RowBlock& block) const;
  void read_roles(Worker& worker, const Rows& rows, const Source& source) const;
  void profile_file(Worker& worker, size_t column, const Source& source,
                    std::span<const double> values, const CellNotation& notation,
                    const CellReader::Tally& tally) const;
  [[nodiscard]] size_t file_index(const Source& source, size_t column) const;
  [[nodiscard]] const Source* find_source(size_t column, bool (*holds)(const FileProfile&)) const;

  std::span<const Source> sources_;
  std::span<const ColumnPlan> plans_;
  const Schema& schema_;
  std::vector<uint32_t> slots_;
  bool seeks_totals_ = false;
  /// The columns that may number the rows, and the hint of each one's name.
  std::vector<size_t> watched_;
  std::vector<NameHint> hints_;
  std::vector<Steps> steps_;
  ValueSample sample_;
  /// After `merge` there is only one.
  std::vector<Worker> workers_;
};

}  // namespace boostbin
