#pragma once

// Whole tables read into plain arrays, for tests and fuzzers.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "read/stream.hpp"
#include "read/table.hpp"

namespace boostbin::test {

/// A file that lives in memory, and has a path while the object does.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view contents);
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  [[nodiscard]] std::string path() const;

 private:
  int descriptor_;
};

/// Stands for NaN in a `PlainTable`, so that tables can be compared.
constexpr float missing_cell = -0x1.234p100F;

using Row = std::vector<float>;

struct PlainTable {
  std::vector<Row> rows;
  RowVector<double> labels;
  RowVector<float> weights;
  RowVector<double> offsets;
  RowVector<uint32_t> groups;
  RowVector<uint8_t> events;

  bool operator==(const PlainTable&) const = default;
};

struct Trained {
  Survey survey;
  PlainTable table;
};

/// Surveys and reads as training does. Throws `std::logic_error` unless the observer saw exactly
/// the numbers that were then read.
Trained read_for_training(const Names& paths, const Parameters& parameters,
                          const Survey* resolved = nullptr);

PlainTable read_as_stream(const Names& paths, const Schema& schema, const StreamOptions& options);

/// Cuts files into pieces of this size while it lives.
class ForcedPieces {
 public:
  explicit ForcedPieces(size_t bytes);
  ForcedPieces(const ForcedPieces&) = delete;
  ForcedPieces& operator=(const ForcedPieces&) = delete;
  ~ForcedPieces();
};

}  // namespace boostbin::test
