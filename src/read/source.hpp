#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "boostbin/error.hpp"
#include "data/schema.hpp"
#include "read/batch_source.hpp"
#include "read/cells/cell_reader.hpp"
#include "read/delimited/sidecars.hpp"
#include "read/layout.hpp"
#include "text/names.hpp"

namespace boostbin {

/// Where a source holds each role.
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

/// One file of a table, or a table in memory, with all that is resolved before its rows are read.
struct Source {
  std::shared_ptr<BatchSource> batches;
  /// Its place among the files of the table.
  size_t number = 0;
  Layout layout;
  CellReader cells;
  RoleColumns roles;
  /// Unless it is sparse: where each of the schema's columns lies.
  std::vector<uint32_t> features;
  /// Set if this rank does not read the whole file.
  std::optional<Extent> extent;

  /// Runs a pass over this rank's rows.
  void scan(const ChunkStages& stages, const ScanOptions& options = {}) const;
  [[nodiscard]] const std::string& name() const { return batches->name(); }
  [[nodiscard]] std::string place(uint64_t line) const { return layout.place(name(), line); }
};

/// Finds names among a file's columns, each column at most once.
class ColumnFinder {
 public:
  explicit ColumnFinder(const Source& source);

  /// Throws if the header holds the name twice.
  [[nodiscard]] std::optional<uint32_t> find(const std::string& name) const;
  /// For features, which are told apart by position.
  [[nodiscard]] std::optional<uint32_t> find_first(const std::string& name) const;
  /// `purpose` completes "there is no column 'name', ".
  [[nodiscard]] std::string absence(const std::string& name, std::string_view purpose) const;
  /// What the file does have, for the remedy.
  [[nodiscard]] std::string inventory() const;

 private:
  const Source& source_;
  NameIndex index_;
};

/// The names that a header would hold for `schema` and `roles`.
Names expected_names(const Schema& schema, const Roles& roles);

/// The highest number among the columns that `schema` calls `c1`, `c2` and so on.
uint32_t last_numbered_column(const Schema& schema);

/// Lets a table without a header be as wide as the `ignored` columns show that it is.
void allow_ignored_columns(Schema& schema, const Names& ignored);

/// A table lacks the column of the label, or of another role.
struct AbsentRoleError : DataError {
  using DataError::DataError;
};

/// A table lacks a column that the model reads.
struct AbsentFeatureError : DataError {
  using DataError::DataError;
};

/// Adds the roles that sidecar files beside `sources` supply, and `roles` lack. For training.
void add_sidecar_roles(std::span<const Source> sources, Roles& roles);

/// Finds the columns of `schema` and `roles`, or their sidecar files, for a source whose layout is
/// resolved.
void bind_columns(Source& source, const Schema& schema, Roles roles);

/// Finds the label in a bound source, even for a model that has no name for it.
void bind_label(Source& source, const Roles& roles);

/// Samples a bound source, and resolves how it writes numbers. The first rows of a slow pipe go to
/// `read_early`, if it is given, as soon as their meaning is sure.
void resolve_cells(Source& source, const Schema& schema, const DialectParameters& dialect,
                   const std::function<void()>& read_early = {});

}  // namespace boostbin
