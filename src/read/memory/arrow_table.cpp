#include "read/memory/arrow_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "boostbin/error.hpp"
#include "read/memory/arrow_types.hpp"

namespace boostbin {
namespace {

struct ArrowChunks {
  void add(ArrowArray& array) {
    const ArrowArray& added = arrays.emplace_back(&array);
    if (!is_sound(added, 0)) fail_malformed("the table");
    ends.push_back(rows() + added.length);
  }
  [[nodiscard]] uint64_t rows() const { return ends.empty() ? 0 : ends.back(); }

  std::deque<ArrowOwned<ArrowArray>> arrays;
  std::vector<uint64_t> ends;
};

/// `field` is the column's place in each chunk, or `whole_chunk`.
constexpr int64_t whole_chunk = -1;

MemoryColumn arrow_column(const std::shared_ptr<const ArrowChunks>& chunks,
                          const ArrowSchema& schema, int64_t field) {
  const std::string name = schema.name != nullptr ? schema.name : "";
  const std::string place = fmt::format("column {}", shown(name));
  ArrowType type = arrow_type(schema, place);
  MemoryColumn column{.field = {.name = name, .kind = type.kind, .unreadable = type.unreadable}};
  if (!type.unreadable.empty()) return column;
  for (const ArrowArray& chunk : chunks->arrays) {
    const ArrowArray* const array = field == whole_chunk ? &chunk : chunk.children[field];
    if (array == nullptr || !type.fits(*array) ||
        (array != &chunk && array->length < chunk.offset + chunk.length)) {
      fail_malformed(place);
    }
  }
  column.read = [chunks, field, read = std::move(type.read)](uint64_t begin, uint64_t end,
                                                             BatchColumn& into) {
    while (begin < end) {
      const size_t index = std::ranges::upper_bound(chunks->ends, begin) - chunks->ends.begin();
      const ArrowArray& chunk = chunks->arrays[index];
      const uint64_t start = chunks->ends[index] - chunk.length;
      const auto first = static_cast<int64_t>(begin - start);
      begin = std::min(end, chunks->ends[index]);
      const auto last = static_cast<int64_t>(begin - start);
      if (field == whole_chunk) {
        read(chunk, first, last, into);
      } else if (!may_have_nulls(chunk)) {
        read(*chunk.children[field], chunk.offset + first, chunk.offset + last, into);
      } else {
        for_each_present(chunk, first, last, into,
                         [&](int64_t row) { read(*chunk.children[field], row, row + 1, into); });
      }
    }
  };
  return column;
}

MemoryTable table_of_chunks(const ArrowSchema& schema,
                            const std::shared_ptr<const ArrowChunks>& chunks) {
  MemoryTable table{.rows = chunks->rows()};
  if (schema.format == nullptr || std::string_view(schema.format) != "+s") {
    table.columns.push_back(arrow_column(chunks, schema, whole_chunk));
    return table;
  }
  const auto has_fields = [&](const auto& parent) {
    return parent.n_children == schema.n_children &&
           (parent.n_children == 0 || parent.children != nullptr);
  };
  if (!has_fields(schema) || !std::ranges::all_of(chunks->arrays, has_fields))
    fail_malformed("the table");
  for (int64_t field = 0; field < schema.n_children; ++field) {
    if (schema.children[field] == nullptr) fail_malformed("the table");
    table.columns.push_back(arrow_column(chunks, *schema.children[field], field));
  }
  return table;
}

void require_unreleased(const auto& given, std::string_view what) {
  if (given.release != nullptr) return;
  throw UsageError(fmt::format("the Arrow {} is NULL, or has been moved or released", what),
                   "export it again");
}

}  // namespace

MemoryTable arrow_table(const ArrowSchema& schema, ArrowArray& array) {
  require_unreleased(schema, "schema");
  require_unreleased(array, "array");
  const auto chunks = std::make_shared<ArrowChunks>();
  chunks->add(array);
  return table_of_chunks(schema, chunks);
}

MemoryTable arrow_table(ArrowArrayStream& stream) {
  require_unreleased(stream, "stream");
  const auto check = [&](int code) {
    if (code == 0) return;
    const char* const cause = stream.get_last_error(&stream);
    throw DataError(fmt::format("the Arrow stream failed with code {}: {}", code,
                                cause != nullptr ? cause : "it gives no cause"),
                    "check what makes the stream");
  };
  ArrowOwned<ArrowSchema> schema;
  check(stream.get_schema(&stream, &schema));
  const auto chunks = std::make_shared<ArrowChunks>();
  for (;;) {
    ArrowOwned<ArrowArray> array;
    check(stream.get_next(&stream, &array));
    if (array.release == nullptr) return table_of_chunks(schema, chunks);
    chunks->add(array);
  }
}

}  // namespace boostbin
