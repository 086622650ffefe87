#pragma once

// What every reader implements: delimited text, Parquet and tables in memory. Above this interface
// nothing knows a format. `formats.cpp` picks the reader of a file.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "boostbin/parameters.hpp"
#include "read/bytes/input_file.hpp"
#include "read/delimited/chunks.hpp"
#include "read/layout.hpp"
#include "runtime/cluster.hpp"

namespace boostbin {

struct Source;

/// The stretch of a source that one rank reads: in bytes of text, or else in rows.
struct Extent {
  uint64_t begin = 0;
  uint64_t end = 0;
  uint64_t first_line = 1;
};

struct ScanOptions {
  /// Columns that are wanted besides the features and the roles.
  std::span<const uint32_t> extra_columns;
  /// Makes chunks this many times smaller.
  size_t block_divisor = 1;
};

/// What may be done with the rows of a slow pipe while the sample is still short.
struct EarlyReading {
  /// Whether the sample so far means the same, whatever follows it.
  std::function<bool()> is_safe;
  /// Runs a scan, which then ends after the rows that have come.
  std::function<void()> read;
};

/// The steps of reading, in their order. `source` is the one that holds this reader.
class BatchSource {
 public:
  BatchSource() = default;
  BatchSource(const BatchSource&) = delete;
  BatchSource& operator=(const BatchSource&) = delete;
  virtual ~BatchSource() = default;

  /// For messages.
  [[nodiscard]] virtual const std::string& name() const = 0;
  /// Null for a table in memory, which ranks cannot divide.
  [[nodiscard]] virtual const InputFile* file() const = 0;

  /// Finds the columns, and resolves what `dialect` leaves open.
  virtual Layout read_layout(const DialectParameters& dialect, const Expectation& expected) = 0;
  /// Sets the sample of a source whose columns are bound. Only its features and roles need cells.
  virtual void sample(Source& source, const EarlyReading& early) = 0;
  /// Collective. The rows that go with a stretch of the file's bytes, or nothing for all of them.
  virtual std::optional<Extent> shard(const Layout& layout, Extent bytes, Cluster& cluster) = 0;
  /// Runs `stages` over the source's extent. Of several faults, the first is thrown.
  virtual void scan(const Source& source, const ChunkStages& stages,
                    const ScanOptions& options) = 0;
};

}  // namespace boostbin
