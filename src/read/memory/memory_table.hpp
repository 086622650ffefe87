#pragma once

// A table whose values lie in the caller's memory. They are read a batch at a time, as Parquet's
// are, so the table is never copied and every rule about cells holds.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "boostbin/parameters.hpp"
#include "data/schema.hpp"
#include "read/columnar/columnar_source.hpp"

namespace boostbin {

struct MemoryColumn {
  ColumnField field;
  /// Adds the rows from `begin` up to `end`. For any number of threads at once.
  std::function<void(uint64_t begin, uint64_t end, BatchColumn& into)> read;
};

struct MemoryTable {
  uint64_t rows = 0;
  std::vector<MemoryColumn> columns;
  /// Otherwise they are `f0`, `f1` and so on.
  bool has_names = true;
  /// In place of columns.
  std::optional<SparseView> sparse;
  /// The columns that stand beside it, by the key of their role.
  std::map<std::string, MemoryColumn, std::less<>> roles;
};

/// The caller's memory need not be aligned.
template <typename Value>
Value load_value(const void* values, int64_t index) {
  Value value;
  std::memcpy(&value, static_cast<const char*>(values) + (index * int64_t{sizeof value}),
              sizeof value);
  return value;
}

void set_role(MemoryTable& table, const std::string& key, const MemoryTable& column);

/// The names that `keys` give, or else `roles` have. A role beside `table` that is left without
/// one is named after its key, which is then set.
Roles name_roles(const MemoryTable& table, Roles roles, ColumnParameters& keys);

/// Reads `table`, which outlives the result, as if its roles were further columns with the names
/// in `roles`. Columns without names are taken for those of `model`, if there is one.
std::shared_ptr<BatchSource> open_memory(const MemoryTable& table, std::string name,
                                         const Roles& roles, const Schema* model);

}  // namespace boostbin
