#pragma once

// Arrow's C data and C stream interfaces, which need no Arrow library.

#include "boostbin/arrow_c_data.h"
#include "read/memory/memory_table.hpp"

namespace boostbin {

/// One of Arrow's structures, which it releases.
template <typename Struct>
struct ArrowOwned : Struct {
  /// Moves `from`, if it is not null.
  explicit ArrowOwned(Struct* from = nullptr) : Struct() {
    if (from == nullptr) return;
    static_cast<Struct&>(*this) = *from;
    from->release = nullptr;
  }
  ArrowOwned(const ArrowOwned&) = delete;
  ArrowOwned& operator=(const ArrowOwned&) = delete;
  ~ArrowOwned() {
    if (this->release != nullptr) this->release(this);
  }
};

/// The table takes over the arrays.
MemoryTable arrow_table(const ArrowSchema& schema, ArrowArray& array);
MemoryTable arrow_table(ArrowArrayStream& stream);

}  // namespace boostbin
