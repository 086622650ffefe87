#include <fmt/core.h>

#include <cstdint>
#include <utility>

#include "api/c_handles.hpp"
#include "boostbin/error.hpp"
#include "read/memory/arrays.hpp"
#include "read/memory/arrow_table.hpp"
#include "text/limits.hpp"

namespace boostbin {
namespace {

uint64_t checked_rows(uint64_t rows) {
  if (rows <= max_table_rows) return rows;
  throw DataError(fmt::format("the table has more rows than the limit of {}", max_table_rows),
                  "use a sample of the rows, or score them in parts");
}

boostbin_table* new_table(MemoryTable table) {
  checked_rows(table.rows);
  return new boostbin_table{std::move(table)};
}

NumberType number_type(boostbin_type type, const char* name) {
  static_assert(static_cast<int>(NumberType::int64) == BOOSTBIN_INT64);
  return static_cast<NumberType>(enumerator(type, BOOSTBIN_INT64, name));
}

/// An empty array may be null.
const void* array_of(const void* values, size_t count, const char* name) {
  return count == 0 ? values : required(values, name);
}

}  // namespace
}  // namespace boostbin

using boostbin::array_of;
using boostbin::ArrowOwned;
using boostbin::guarded;
using boostbin::make_handle;
using boostbin::new_table;
using boostbin::number_type;
using boostbin::required;

boostbin_status boostbin_table_from_arrow(ArrowSchema* schema, ArrowArray* array,
                                          boostbin_table** table) {
  const ArrowOwned own_schema(schema);
  ArrowOwned own_array(array);
  return make_handle(table,
                     [&] { return new_table(boostbin::arrow_table(own_schema, own_array)); });
}

boostbin_status boostbin_table_from_arrow_stream(ArrowArrayStream* stream, boostbin_table** table) {
  ArrowOwned own_stream(stream);
  return make_handle(table, [&] { return new_table(boostbin::arrow_table(own_stream)); });
}

boostbin_status boostbin_table_from_dense(const void* values, boostbin_type type, size_t rows,
                                          size_t columns, ptrdiff_t row_stride,
                                          ptrdiff_t column_stride, const char* const* names,
                                          boostbin_table** table) {
  return make_handle(table, [&] {
    return new_table(boostbin::dense_table({.values = array_of(values, rows * columns, "values"),
                                            .type = number_type(type, "type"),
                                            .rows = rows,
                                            .columns = columns,
                                            .row_stride = row_stride,
                                            .column_stride = column_stride,
                                            .names = names}));
  });
}

boostbin_status boostbin_table_from_csr(const void* row_starts, const void* indices,
                                        boostbin_type index_type, const void* values,
                                        boostbin_type value_type, size_t rows, size_t entries,
                                        boostbin_table** table) {
  return make_handle(table, [&] {
    return new_table(boostbin::csr_table({.row_starts = required(row_starts, "row_starts"),
                                          .indices = array_of(indices, entries, "indices"),
                                          .index_type = number_type(index_type, "index_type"),
                                          .values = array_of(values, entries, "values"),
                                          .value_type = number_type(value_type, "value_type"),
                                          .rows = boostbin::checked_rows(rows),
                                          .entries = entries}));
  });
}

boostbin_status boostbin_table_set_role(boostbin_table* table, const char* role,
                                        const boostbin_table* column) {
  return guarded([&] {
    boostbin::set_role(*required(table, "table"), required(role, "role"),
                       *required(column, "column"));
  });
}

boostbin_status boostbin_table_set_role_numbers(boostbin_table* table, const char* role,
                                                const double* values, size_t rows) {
  return guarded([&] {
    boostbin::set_role(
        *required(table, "table"), required(role, "role"),
        boostbin::dense_table({.values = array_of(values, rows, "values"), .rows = rows}));
  });
}

size_t boostbin_table_rows(const boostbin_table* table) {
  return table != nullptr ? table->rows : 0;
}

void boostbin_table_free(boostbin_table* table) { delete table; }
