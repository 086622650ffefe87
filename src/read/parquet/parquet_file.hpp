#pragma once

// A Parquet file as columns of values. This is all that the rest of the reader sees of Arrow.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "read/bytes/input_file.hpp"
#include "read/columnar/column_batch.hpp"

namespace boostbin {

struct ParquetColumn {
  std::string name;
  ValueKind kind = ValueKind::text;
  /// What it holds, such as "lists", if a cell cannot hold that.
  std::string unreadable;
  /// About how much a row of it takes in memory.
  size_t row_bytes = sizeof(double);
};

/// Reads one column from front to back, a page at a time. For one thread at a time.
class ColumnCursor {
 public:
  ColumnCursor() = default;
  ColumnCursor(const ColumnCursor&) = delete;
  ColumnCursor& operator=(const ColumnCursor&) = delete;
  virtual ~ColumnCursor() = default;

  /// Adds the rows from `begin` up to `end`, which come after any that were read before. Row groups
  /// that hold none of them are not touched.
  virtual void read(uint64_t begin, uint64_t end, BatchColumn& into) = 0;
};

using ColumnCursors = std::vector<std::unique_ptr<ColumnCursor>>;

class ParquetFile {
 public:
  ParquetFile() = default;
  ParquetFile(const ParquetFile&) = delete;
  ParquetFile& operator=(const ParquetFile&) = delete;
  virtual ~ParquetFile() = default;

  [[nodiscard]] virtual uint64_t rows() const = 0;
  /// A pandas index with a name comes first, as it does in CSV.
  [[nodiscard]] virtual std::span<const ParquetColumn> columns() const = 0;
  /// A cursor for each of `positions`, which must be readable. Each may be used on its own thread,
  /// and the file is open while any of them lives.
  [[nodiscard]] virtual ColumnCursors open(std::span<const uint32_t> positions) const = 0;
};

/// Throws in a build without Parquet.
void require_parquet(const std::string& name);

/// Reads the footer of `file`, which is not a pipe and starts at offset 0.
std::shared_ptr<const ParquetFile> open_parquet(const InputFile& file);

}  // namespace boostbin
