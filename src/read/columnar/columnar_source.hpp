#pragma once

// A table of typed columns, such as a Parquet file. A column can only be decoded in order, so the
// threads follow one another across the columns, each with its own batch of rows. That keeps them
// busy even in one row group, and holds only a page of each column and a batch for each thread.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "read/batch_source.hpp"
#include "read/columnar/column_batch.hpp"

namespace boostbin {

struct ColumnField {
  std::string name;
  ValueKind kind = ValueKind::text;
  /// What it holds, such as "lists", if a cell cannot hold that.
  std::string unreadable;
  /// About how much a row of it takes in memory.
  size_t row_bytes = sizeof(double);
};

/// Reads one column from front to back. For one thread at a time.
class ColumnCursor {
 public:
  ColumnCursor() = default;
  ColumnCursor(const ColumnCursor&) = delete;
  ColumnCursor& operator=(const ColumnCursor&) = delete;
  virtual ~ColumnCursor() = default;

  /// Adds the rows from `begin` up to `end`, which come after any that were read before.
  virtual void read(uint64_t begin, uint64_t end, BatchColumn& into) = 0;
};

using ColumnCursors = std::vector<std::unique_ptr<ColumnCursor>>;

class ColumnarSource : public BatchSource {
 public:
  [[nodiscard]] virtual uint64_t rows() const = 0;
  [[nodiscard]] virtual std::span<const ColumnField> columns() const = 0;
  /// A cursor for each of `positions`, which must be readable. Each may be used on its own thread.
  [[nodiscard]] virtual ColumnCursors open(std::span<const uint32_t> positions) const = 0;
  /// If there are any, the columns hold only roles.
  [[nodiscard]] virtual const SparseView* sparse_rows() const { return nullptr; }

  Layout read_layout(const DialectParameters& dialect, const Expectation& expected) override;
  void sample(Source& source, const EarlyReading& early) final;
  std::optional<Extent> shard(const Layout& layout, Extent bytes, Cluster& cluster) final;
  void scan(const Source& source, const ChunkStages& stages, const ScanOptions& options) final;
};

}  // namespace boostbin
