#include "exchange/code_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "exchange/json.hpp"
#include "exchange/limits.hpp"
#include "exchange/text.hpp"
#include "model/lookup.hpp"
#include "text/cells.hpp"

namespace boostbin {
namespace {

/// JSON has no infinity, so that becomes text.
std::string edge_text(double edge) {
  if (std::isinf(edge)) return edge < 0 ? R"("-inf")" : R"("inf")";
  return real_text(edge);
}

std::string column_entry(const ExportedModel& model, uint32_t index) {
  const Column& column = model.schema.columns[index];
  std::string entry = R"({"name":)" + json_text(column.name);
  if (column.type == ColumnType::date) entry += R"(,"date":true)";
  if (column.type == ColumnType::text) entry += R"(,"text":true)";
  if (model.compares_float64(index)) entry += R"(,"float64":true)";
  if (model.given_as_ranks.contains(index)) {
    entry += fmt::format(R"(,"edges":[{}])", listed(column.edges, ",", edge_text));
  }
  const auto& [unit, date_format, has_bounds] = column.notation;
  if (!unit.empty()) entry += R"(,"unit":)" + json_text(unit);
  if (!date_format.empty()) entry += R"(,"date_format":)" + json_text(date_format);
  if (has_bounds) entry += R"(,"bounds":true)";
  if (column.type == ColumnType::category) {
    entry += R"(,"categories":)" + json_texts(column.categories);
  }
  return entry + '}';
}

std::string derived_entry(const ExportedModel& model, const Derivation& derivation,
                          uint32_t index) {
  const auto score = model.scores.find(index);
  const bool is_score = score != model.scores.end();
  std::string entry = fmt::format(
      R"({{"name":{},"kind":"{}","columns":[{}])", json_text(model.schema.columns[index].name),
      is_score ? "score" : derivation.traits().name, listed(derivation.columns, ","));
  if (derivation.reads_float64) entry += R"(,"float64":true)";
  if (!derivation.term.empty()) entry += R"(,"term":)" + json_text(derivation.term);
  if (is_score) {
    entry += fmt::format(R"(,"terms":{},"weights":[{}])", json_texts(score->second.terms),
                         listed(score->second.weights, ",", json_float));
  }
  return entry + '}';
}

std::string statistic_entry(const LookupFeature& lookup) {
  std::string rows;
  for (size_t row = 0; row < lookup.keys.size(); ++row) {
    rows += row == 0 ? "[" : ",[";
    for (size_t digit = lookup.columns.size(); digit-- > 0;) {
      const auto code = static_cast<uint32_t>(lookup.keys[row] >> (32 * digit));
      rows += std::to_string(int64_t{code} - 1) + ',';
    }
    rows += json_float(lookup.values[row]) + ']';
  }
  return fmt::format(R"({{"name":{},"columns":[{}],"fallback":{},"rows":[{}]}})",
                     json_text(lookup.name), listed(lookup.columns, ","),
                     json_float(lookup.fallback), rows);
}

[[noreturn]] void refuse_prepared(const JsonValue& entry) {
  throw DataError(fmt::format("{} is prepared outside the trees, so this export cannot be imported",
                              shown(entry["name"].text())),
                  "use the boostbin model that it was exported from");
}

std::vector<double> read_edges_entry(const JsonValue& entry) {
  std::vector<double> edges;
  for (const JsonValue& edge : entry.items()) {
    const double number = edge.number();
    if (std::isnan(number) || (!edges.empty() && number <= edges.back()))
      entry.fail("does not rise");
    edges.push_back(number);
  }
  if (edges.size() > max_imported_categories) entry.fail("is too long");
  return edges;
}

ForeignColumn read_column_entry(const JsonValue& entry) {
  if (entry.has("text")) refuse_prepared(entry);
  ForeignColumn column{.name = entry["name"].text(),
                       .is_date = entry.has("date") && entry["date"].whole(0, 1) == 1};
  if (entry.has("unit")) column.notation.unit = entry["unit"].text();
  if (entry.has("date_format")) column.notation.date_format = entry["date_format"].text();
  column.notation.has_bounds = entry.has("bounds") && entry["bounds"].whole(0, 1) == 1;
  column.is_float64 = entry.has("float64") && entry["float64"].whole(0, 1) == 1;
  if (entry.has("edges")) column.edges = read_edges_entry(entry["edges"]);
  if (entry.has("categories")) column.categories = category_list(entry["categories"]);
  return column;
}

LookupFeature read_statistic_entry(const JsonValue& entry,
                                   const std::vector<ForeignColumn>& columns) {
  LookupFeature lookup{.name = entry["name"].text(), .fallback = entry["fallback"].float32()};
  if (entry["columns"].size() != 2) entry.fail("holds one that is not of two columns");
  for (const JsonValue& place : entry["columns"].items()) {
    lookup.columns.push_back(place.whole(0, std::ssize(columns) - 1));
    const std::optional<CategoryList>& list = columns[lookup.columns.back()].categories;
    // Otherwise the codes would change on the way in.
    if (!list || !std::ranges::is_sorted(list->names) || list->is_numeric) {
      entry.fail("needs columns whose categories are text in byte order");
    }
  }
  std::map<uint64_t, float> values;
  for (const JsonValue& row : entry["rows"].items()) {
    uint64_t key = 0;
    for (size_t digit = 0; digit < 2; ++digit) {
      const Names& names = columns[lookup.columns[digit]].categories->names;
      const int64_t code = row.at(digit).whole(-1, std::ssize(names) - 1);
      key = extend_key(key, code < 0 ? std::nanf("") : static_cast<float>(code));
    }
    if (!values.emplace(key, row.at(2).float32()).second) row.fail("lists a pair twice");
  }
  for (const auto& [key, value] : values) {
    lookup.keys.push_back(key);
    lookup.values.push_back(value);
  }
  return lookup;
}

void replace_inputs(const JsonValue& table, ForeignModel& foreign) {
  std::vector<LookupFeature>& lookups = foreign.model.lookups;
  const size_t inputs = foreign.columns.size() + lookups.size();
  if (table.has("derived") && table["derived"].size() > 0) refuse_prepared(table["derived"].at(0));
  const std::vector<ForeignColumn> earlier = std::exchange(foreign.columns, {});
  lookups.clear();
  foreign.doubt.clear();
  foreign.category_lists.clear();
  for (const JsonValue& entry : table["columns"].items()) {
    foreign.columns.push_back(read_column_entry(entry));
    // Whatever a later table leaves out, the thresholds of an export are still what they were.
    const size_t place = foreign.columns.size() - 1;
    if (place >= earlier.size()) continue;
    foreign.columns[place].is_float64 |= earlier[place].is_float64;
    if (!entry.has("edges")) foreign.columns[place].edges = earlier[place].edges;
  }
  if (table.has("statistics")) {
    for (const JsonValue& entry : table["statistics"].items()) {
      lookups.push_back(read_statistic_entry(entry, foreign.columns));
    }
  }
  if (foreign.columns.size() + lookups.size() != inputs) {
    table.fail(fmt::format("lists {} inputs, but the model has {}",
                           foreign.columns.size() + lookups.size(), inputs));
  }
}

}  // namespace

std::string code_table(const ExportedModel& model) {
  const Schema& schema = model.schema;
  Names columns;
  Names derived;
  for (const uint32_t index : model.given) {
    if (const auto& derivation = schema.columns[index].derivation) {
      derived.push_back(derived_entry(model, *derivation, index));
    } else {
      columns.push_back(column_entry(model, index));
    }
  }
  return fmt::format(
      R"({{"label":{}{},"group":{},"event":{},"classes":{},"missing":{},"absent":"{}",)"
      R"("date_format":{},"columns":[{}]{},"statistics":[{}]}})",
      json_text(schema.roles.label),
      schema.units.label.empty() ? "" : R"(,"label_unit":)" + json_text(schema.units.label),
      json_text(schema.roles.group), json_text(schema.roles.event), json_texts(schema.classes),
      json_texts(schema.missing), schema.absent == Absent::zero ? "zero" : "missing",
      json_text(schema.date_format), listed(columns, ","),
      derived.empty() ? "" : fmt::format(R"(,"derived":[{}])", listed(derived, ",")),
      model.has_only_trees() ? listed(model.lookups, ",", statistic_entry) : "");
}

void apply_code_table(std::string_view text, ForeignModel& foreign) {
  const JsonValue table = JsonValue::parse(text, "the code table");
  Schema& schema = foreign.model.schema;
  replace_inputs(table, foreign);
  for (const auto& [key, target] : {std::pair{"label", &schema.roles.label},
                                    {"label_unit", &schema.units.label},
                                    {"group", &schema.roles.group},
                                    {"event", &schema.roles.event},
                                    {"date_format", &schema.date_format}}) {
    if (table.has(key)) *target = table[key].text();
  }
  if (table.has("classes")) schema.classes = table["classes"].cells();
  if (table.has("missing")) schema.missing = table["missing"].cells();
  if (table.has("absent")) {
    const std::string absent = table["absent"].text();
    if (absent != "zero" && absent != "missing") table["absent"].fail("is not zero or missing");
    schema.absent = absent == "zero" ? Absent::zero : Absent::missing;
  }
}

}  // namespace boostbin
