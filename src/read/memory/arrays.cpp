#include "read/memory/arrays.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "boostbin/error.hpp"
#include "text/limits.hpp"

namespace boostbin {
namespace {

/// Calls `visit` with a zero of the type.
void with_number_type(NumberType type, auto&& visit) {
  switch (type) {
    case NumberType::float32:
      return visit(float{});
    case NumberType::float64:
      return visit(double{});
    case NumberType::int32:
      return visit(int32_t{});
    case NumberType::int64:
      return visit(int64_t{});
  }
}

template <typename Value>
MemoryColumn strided_column(const DenseArray& array, size_t position) {
  const ptrdiff_t start = static_cast<ptrdiff_t>(position) * array.column_stride;
  MemoryColumn column{
      .read = [values = static_cast<const char*>(array.values), start, stride = array.row_stride](
                  uint64_t begin, uint64_t end, BatchColumn& into) {
        for (uint64_t row = begin; row < end; ++row) {
          const auto value =
              load_value<Value>(values + start + (static_cast<ptrdiff_t>(row) * stride), 0);
          if constexpr (std::is_integral_v<Value>) {
            into.add_whole(value);
          } else {
            into.add_real(value);
          }
        }
      }};
  column.field.name = array.names != nullptr ? array.names[position] : fmt::format("f{}", position);
  column.field.kind = std::is_same_v<Value, float> ? ValueKind::float32 : ValueKind::float64;
  if (std::is_integral_v<Value>) column.field.kind = ValueKind::signed_whole;
  return column;
}

template <typename Index>
void check_csr(const CsrArrays& arrays) {
  std::vector<Index> indices;
  for (size_t row = 0; row < arrays.rows; ++row) {
    const auto fail = [&](const std::string& cause, const char* remedy) {
      throw DataError(fmt::format("the sparse matrix: row {}: {}", row + 1, cause), remedy);
    };
    const auto begin = load_value<Index>(arrays.row_starts, row);
    const auto end = load_value<Index>(arrays.row_starts, row + 1);
    if (begin < 0 || end < begin || std::cmp_greater(end, arrays.entries)) {
      fail(fmt::format("its entries run from {} to {}, of {}", begin, end, arrays.entries),
           "give row starts that rise from 0 to the number of entries");
    }
    indices.clear();
    for (Index entry = begin; entry < end; ++entry) {
      const Index index = indices.emplace_back(load_value<Index>(arrays.indices, entry));
      if (index >= 0 && std::cmp_less_equal(index, max_libsvm_index)) continue;
      fail(fmt::format("the index {} is not from 0 to {}", index, max_libsvm_index),
           "check the indices and their type");
    }
    if (!std::ranges::is_sorted(indices)) std::ranges::sort(indices);
    if (const auto repeated = std::ranges::adjacent_find(indices); repeated != indices.end()) {
      fail(fmt::format("it has the index {} more than once", *repeated),
           "add up such entries, or keep one of them");
    }
  }
}

template <typename Index, typename Value>
SparseView csr_rows(const CsrArrays& arrays) {
  const auto append = [arrays](uint64_t row, std::vector<uint32_t>& indices,
                               std::vector<double>& values) {
    const auto end = load_value<Index>(arrays.row_starts, row + 1);
    for (auto entry = load_value<Index>(arrays.row_starts, row); entry < end; ++entry) {
      indices.push_back(load_value<Index>(arrays.indices, entry));
      values.push_back(static_cast<double>(load_value<Value>(arrays.values, entry)));
    }
  };
  constexpr size_t entry_bytes = sizeof(uint32_t) + sizeof(double);
  return {.append = append,
          .is_float32 = std::is_same_v<Value, float>,
          .row_bytes = arrays.entries / (arrays.rows + 1) * entry_bytes};
}

}  // namespace

MemoryTable dense_table(const DenseArray& array) {
  if (array.columns > max_csv_columns) {
    throw DataError(fmt::format("the array has more columns than the limit of {}", max_csv_columns),
                    "give a table this wide as CSR");
  }
  MemoryTable table{.rows = array.rows, .has_names = array.names != nullptr};
  table.columns.reserve(array.columns);
  with_number_type(array.type, [&]<typename Value>(Value /*zero*/) {
    for (size_t position = 0; position < array.columns; ++position) {
      if (table.has_names && array.names[position] == nullptr) {
        throw UsageError(fmt::format("the name of column {} is NULL", position + 1),
                         "name every column, or none");
      }
      table.columns.push_back(strided_column<Value>(array, position));
    }
  });
  return table;
}

MemoryTable csr_table(const CsrArrays& arrays) {
  MemoryTable table{.rows = arrays.rows};
  with_number_type(arrays.index_type, [&]<typename Index>(Index /*zero*/) {
    if constexpr (std::is_integral_v<Index>) {
      check_csr<Index>(arrays);
      with_number_type(arrays.value_type, [&]<typename Value>(Value /*zero*/) {
        table.sparse = csr_rows<Index, Value>(arrays);
      });
    }
  });
  if (!table.sparse) throw UsageError("the indices are not integers", "give int32 or int64");
  return table;
}

}  // namespace boostbin
