#include "model/schema_file.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <set>

namespace boostbin {
namespace {

/// A float cell holds a category's number exactly below this.
constexpr size_t most_stored_categories = size_t{1} << 24;

/// Pointers to the roles in the order that they are stored.
auto role_names(auto& roles) {
  return std::array{&roles.label,  &roles.weight,   &roles.group,
                    &roles.offset, &roles.exposure, &roles.event};
}

}  // namespace

ByteWriter schema_section(const Schema& schema) {
  ByteWriter writer;
  writer.put_count(schema.columns.size());
  for (const Column& column : schema.columns) {
    writer.put_text(column.name);
    writer.put_count(static_cast<uint64_t>(column.type));
    writer.put_count(column.has_missing ? 1 : 0);
    writer.put_names(column.categories);
  }
  for (const std::string* name : role_names(schema.roles)) writer.put_text(*name);
  writer.put_names(schema.classes);
  writer.put_names(schema.missing);
  writer.put_count(static_cast<uint64_t>(schema.absent));
  writer.put_text(schema.date_format);
  return writer;
}

void read_schema(ByteReader& reader, Schema& schema) {
  schema.columns.resize(reader.get_count(4));
  std::set<std::string_view> names;
  for (Column& column : schema.columns) {
    column.name = reader.get_text();
    column.type = reader.get_enum(ColumnType::category, "a column has an unknown type");
    column.has_missing = reader.get_flag();
    column.categories = reader.get_names();
    reader.require(names.insert(column.name).second, "two columns have one name");
    reader.require(column.type == ColumnType::category || column.categories.empty(),
                   "a numeric column has categories");
    reader.require(column.categories.size() < most_stored_categories, "too many categories");
    reader.require(strictly_rises(column.categories), "categories are out of order");
  }
  for (std::string* name : role_names(schema.roles)) *name = reader.get_text();
  schema.classes = reader.get_names();
  schema.missing = reader.get_names();
  schema.absent = reader.get_enum(Absent::missing, "absent entries have an unknown meaning");
  schema.date_format = reader.get_text();
}

std::optional<ByteWriter> notation_section(const Schema& schema) {
  const auto is_plain = [](const Column& column) { return column.notation == CellNotation(); };
  if (std::ranges::all_of(schema.columns, is_plain) && schema.units == Roles() &&
      schema.headerless_width == 0) {
    return std::nullopt;
  }
  ByteWriter writer;
  for (const Column& column : schema.columns) {
    writer.put_text(column.notation.unit);
    writer.put_text(column.notation.date_format);
    writer.put_count(column.notation.has_bounds ? 1 : 0);
  }
  for (const std::string* unit : role_names(schema.units)) writer.put_text(*unit);
  writer.put_count(schema.headerless_width);
  return writer;
}

void read_notation(ByteReader& reader, Schema& schema) {
  for (Column& column : schema.columns) {
    column.notation = {.unit = reader.get_text(),
                       .date_format = reader.get_text(),
                       .has_bounds = reader.get_flag()};
  }
  for (std::string* unit : role_names(schema.units)) *unit = reader.get_text();
  schema.headerless_width =
      reader.get_below(std::numeric_limits<uint32_t>::max(), "the table is too wide");
}

}  // namespace boostbin
