#pragma once

// Each of Arrow's types, read as the cells that the same type gives in Parquet.

#include <cstdint>
#include <functional>
#include <string>

#include "boostbin/arrow_c_data.h"
#include "read/columnar/column_batch.hpp"

namespace boostbin {

struct ArrowType {
  ValueKind kind = ValueKind::text;
  /// What it holds, if a cell cannot hold that. There are then no functions.
  std::string unreadable;
  /// Whether an array has the buffers that `read` needs.
  std::function<bool(const ArrowArray&)> fits;
  /// `begin` and `end` count from the array's offset.
  std::function<void(const ArrowArray&, int64_t begin, int64_t end, BatchColumn& into)> read;
};

/// `place` names the column in messages.
ArrowType arrow_type(const ArrowSchema& schema, const std::string& place);

[[noreturn]] void fail_malformed(const std::string& place);

/// Whether its counts make sense, and it has at least this many buffers.
bool is_sound(const ArrowArray& array, int64_t buffers);

inline bool bit_at(const void* bits, int64_t index) {
  return ((static_cast<const uint8_t*>(bits)[index / 8] >> (index % 8)) & 1) != 0;
}

inline bool may_have_nulls(const ArrowArray& array) {
  return array.null_count != 0 && array.n_buffers != 0 && array.buffers[0] != nullptr;
}

/// Adds the nulls among the rows, and calls `add` with the place in the buffers of each other one.
void for_each_present(const ArrowArray& array, int64_t begin, int64_t end, BatchColumn& into,
                      auto&& add) {
  const bool has_nulls = may_have_nulls(array);
  for (int64_t index = array.offset + begin; index < array.offset + end; ++index) {
    has_nulls && !bit_at(array.buffers[0], index) ? into.add_null() : add(index);
  }
}

}  // namespace boostbin
