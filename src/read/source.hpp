#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "boostbin/error.hpp"
#include "data/schema.hpp"
#include "read/bytes/input.hpp"
#include "read/cells/cell_reader.hpp"
#include "read/delimited/layout.hpp"
#include "text/names.hpp"

namespace boostbin {

/// Where a CSV file holds each role.
struct RoleColumns {
  std::optional<uint32_t> label;
  std::optional<uint32_t> weight;
  std::optional<uint32_t> group;
  std::optional<uint32_t> offset;
  std::optional<uint32_t> exposure;
  std::optional<uint32_t> event;
};

/// Calls `visit(key, role...)` for each role, with that member of each of `sets`.
void for_each_role(auto&& visit, auto&... sets) {
  visit("label", sets.label...);
  visit("weight", sets.weight...);
  visit("group", sets.group...);
  visit("offset", sets.offset...);
  visit("exposure", sets.exposure...);
  visit("event", sets.event...);
}

/// The name under which LibSVM's `qid:` has the role of a group.
constexpr std::string_view query_role = "qid";

/// The stretch of a file that one rank reads: in bytes, or in the rows of a Parquet file.
struct Extent {
  uint64_t begin = 0;
  uint64_t end = 0;
  uint64_t first_line = 1;
};

/// One file of a table, with all that is settled before its rows are read.
struct Source {
  InputFile file;
  Layout layout;
  CellReader cells;
  RoleColumns roles;
  /// CSV: where each of the schema's columns lies.
  std::vector<uint32_t> features;
  /// Set if this rank does not read the whole file.
  std::optional<Extent> extent;

  /// Runs a further pass over this rank's rows. Of Parquet's columns it reads only the features,
  /// the roles and `extra_columns`.
  void read_again(const ChunkStages& stages, std::span<const uint32_t> extra_columns = {}) const;
  [[nodiscard]] std::string place(uint64_t line) const { return layout.place(file.name(), line); }
};

/// Finds names among a file's columns, each column at most once.
class ColumnFinder {
 public:
  explicit ColumnFinder(const Source& source);

  /// Throws if the header holds the name twice.
  [[nodiscard]] std::optional<uint32_t> find(const std::string& name) const;
  /// `purpose` completes "there is no column 'name', ".
  [[nodiscard]] std::string absence(const std::string& name, std::string_view purpose) const;
  /// What the file does have, for the remedy.
  [[nodiscard]] std::string inventory() const;

 private:
  const Source& source_;
  NameIndex index_;
  std::vector<bool> repeated_;
};

/// The names that a header would hold for `schema` and `roles`.
Names expected_names(const Schema& schema, const Roles& roles);

/// A table lacks the column of the label, or of another role.
struct AbsentRoleError : DataError {
  using DataError::DataError;
};

/// A table lacks a column that the model reads.
struct AbsentFeatureError : DataError {
  using DataError::DataError;
};

/// Finds the columns of `schema` and `roles` in a source whose layout is settled.
void bind_columns(Source& source, const Schema& schema, const Roles& roles);

/// Finds the label in a bound source, even for a model that has no name for it.
void bind_label(Source& source, const Roles& roles);

/// Settles how a bound source writes numbers.
void resolve_cells(Source& source, const Schema& schema, const DialectParameters& dialect);

/// The same while its sample is still short. Returns false if that has to wait for more rows.
bool resolve_cells_so_far(Source& source, const Schema& schema, const DialectParameters& dialect);

}  // namespace boostbin
