#pragma once

// The one reader behind every command. Training surveys its table and then reads it again;
// everything else streams a table once, under a model's schema.

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "boostbin/parameters.hpp"
#include "data/row_block.hpp"
#include "data/schema.hpp"
#include "data/side_column.hpp"
#include "data/survey.hpp"

namespace boostbin {

class BatchSource;

/// Tables in memory, which stand in for the files of `data` and `valid`.
struct GivenTables {
  std::shared_ptr<BatchSource> data;
  std::shared_ptr<BatchSource> valid;
};

/// Called from several threads at once, with blocks in any order.
using BlockConsumer = std::function<void(const RowBlock&)>;

/// A table that can be read more than once. A pipe is spooled to `temp_dir`. Each rank of a
/// cluster reads a shard of it, and the surveys, which are collective, speak of the whole.
class Table {
 public:
  /// `given` stands in for `paths`.
  Table(const Names& paths, const Parameters& parameters, Cluster& cluster = lone_process(),
        std::shared_ptr<BatchSource> given = nullptr);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table();

  /// Infers the schema from the whole table, and logs a summary.
  Survey survey(SurveyObserver& observer);
  /// The same under a schema that is already resolved. A continued model's table has an observer.
  /// A validation set has none, and so no facts of its columns.
  Survey survey(const Schema& schema, ObjectiveKind objective, SurveyObserver* observer = nullptr);

  /// After a survey, the columns that can be read as identities with no risk of a fault.
  [[nodiscard]] Names readable_columns() const;

  /// Every row of this rank's, with all its targets. Fills in the `side` columns on the way.
  void read(const Survey& survey, const BlockConsumer& consume, std::span<SideColumn> side = {});

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace boostbin
