#pragma once

// Plain arrays of numbers as tables. Their memory must outlive the table.

#include <cstddef>
#include <cstdint>

#include "read/memory/memory_table.hpp"

namespace boostbin {

enum class NumberType : uint8_t { float32, float64, int32, int64 };

struct DenseArray {
  const void* values = nullptr;
  NumberType type = NumberType::float64;
  size_t rows = 0;
  size_t columns = 1;
  /// In bytes.
  ptrdiff_t row_stride = sizeof(double);
  ptrdiff_t column_stride = 0;
  /// Null, or one for each column.
  const char* const* names = nullptr;
};

/// Compressed sparse rows (CSR).
struct CsrArrays {
  const void* row_starts = nullptr;
  const void* indices = nullptr;
  NumberType index_type = NumberType::int32;
  const void* values = nullptr;
  NumberType value_type = NumberType::float64;
  size_t rows = 0;
  size_t entries = 0;
};

MemoryTable dense_table(const DenseArray& array);

/// Checks every start and index.
MemoryTable csr_table(const CsrArrays& arrays);

}  // namespace boostbin
