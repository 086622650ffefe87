#include "read/infer/column_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "boostbin/error.hpp"
#include "read/infer/column_type.hpp"
#include "read/infer/inference.hpp"
#include "read/parquet/pandas_index.hpp"
#include "runtime/log.hpp"
#include "text/counted.hpp"

namespace boostbin {
namespace {

/// The key that names each of the first file's columns, if one does.
class ColumnKeys {
 public:
  explicit ColumnKeys(const Source& source)
      : source_(source), finder_(source), keys_(source.layout.names.size()) {}

  uint32_t claim(std::string_view key, const std::string& name) {
    const auto column = finder_.find(name);
    if (!column) {
      throw UsageError(finder_.absence(name, fmt::format("which {} names", key)),
                       finder_.inventory());
    }
    std::string_view& owner = keys_[*column];
    if (!owner.empty() && owner != key && !may_overlap(owner, key)) {
      throw UsageError(fmt::format("column {} is named by both {} and {}", shown(name), owner, key),
                       "name it in only one of them");
    }
    if (owner.empty()) owner = key;
    return *column;
  }

  /// Unlike a role, a list may name a column that the header repeats, and then means each of them.
  void claim_each(std::string_view key, const std::string& name) {
    const auto first = finder_.find_first(name);
    const auto& repeats = source_.layout.repeats;
    if (!first || !repeats.contains(*first)) {
      claim(key, name);
      return;
    }
    if (keys_[*first].empty()) keys_[*first] = key;
    for (const uint32_t column : repeats.at(*first)) {
      if (keys_[column].empty()) keys_[column] = key;
    }
  }

  std::string_view operator[](size_t column) const { return keys_[column]; }

 private:
  /// A role already keeps a column from being a feature, so its type is beside the point.
  static bool may_overlap(std::string_view first, std::string_view second) {
    if (second == "ignore") return first != "label";
    return (second == "numeric" || second == "categorical" || second == "text") &&
           first != "numeric";
  }

  const Source& source_;
  ColumnFinder finder_;
  std::vector<std::string_view> keys_;
};

std::vector<ColumnPlan> choose_features(const Source& first, const ColumnParameters& given,
                                        Roles& roles) {
  const Layout& layout = first.layout;
  if (roles.label.empty()) {
    throw UsageError(fmt::format("{}: no label is given", first.name()),
                     fmt::format("name the column to predict with --label; the columns are {}",
                                 list_names(layout.names)));
  }
  ColumnKeys keys(first);
  for_each_role(
      [&](std::string_view key, std::string& name) {
        if (!name.empty()) name = layout.names[keys.claim(key, name)];
      },
      roles);
  for (const std::string& name : *given.ignore) keys.claim_each("ignore", name);
  for (const std::string& name : *given.numeric) keys.claim_each("numeric", name);
  for (const std::string& name : *given.categorical) keys.claim_each("categorical", name);
  for (const std::string& name : *given.text) keys.claim_each("text", name);

  std::vector<ColumnPlan> plans;
  for (size_t column = 0; column < layout.names.size(); ++column) {
    const bool is_counted = keys[column] == "categorical" || keys[column] == "text";
    const bool is_typed = is_counted || keys[column] == "numeric";
    if (!is_typed && !keys[column].empty()) continue;
    if (!is_typed && column == 0 && layout.has_header && layout.unnamed[column]) {
      log::warning(
          "the first column has no name, so it is left out as row names; to use it, "
          "list c1 in --numeric or --categorical");
      continue;
    }
    if (!is_typed && !layout.is_text && is_unnamed_index(layout.names[column])) {
      log::info(
          "column {} is left out as pandas' row names; to use it, list it in --numeric or "
          "--categorical",
          shown(layout.names[column]));
      continue;
    }
    plans.push_back({.name = layout.names[column],
                     .type = is_counted ? ColumnType::category : ColumnType::number,
                     .is_final = is_counted,
                     .given = is_typed,
                     .is_text = keys[column] == "text",
                     .unnamed = layout.unnamed[column]});
  }
  return plans;
}

TextCounts count_sample(const Source& source, uint32_t position, const CellReader& reader) {
  TextCounts counts;
  for (const SampleRecord& row : source.layout.sample) {
    if (!reader.is_missing(row.cells[position])) counts.add(row.cells[position], 1);
  }
  return counts;
}

bool may_number_rows(const TextCounts& sample, const CellReader& reader) {
  size_t whole = 0;
  for (uint32_t code = 0; code < sample.texts().size(); ++code) {
    const double number =
        parse_number(sample.texts()[code], reader.style()).value_or(missing_value);
    whole += number == std::floor(number) ? 1 : 0;
  }
  return whole * 2 > sample.kept_rows();
}

void guess_types(const Source& source, std::vector<ColumnPlan>& plans) {
  for (size_t index = 0; index < plans.size(); ++index) {
    ColumnPlan& plan = plans[index];
    if (plan.is_final) continue;
    const uint32_t position = source.features[index];
    const CellReader& reader = source.cells.for_column(source.layout.is_typed(position));
    const TextCounts sample = count_sample(source, position, reader);
    const Typing typing = infer_type(sample, reader, {.is_numeric = plan.given});
    plan.type = typing.needs_every_row ? ColumnType::category : typing.type;
    plan.notation = typing.notation;
    plan.may_number_rows = !plan.given && may_number_rows(sample, reader);
  }
}

void guess_role_units(const Source& source, Roles& units) {
  for_each_role(
      [&](std::string_view key, std::optional<uint32_t> position, std::string& unit) {
        if (!position || !unit.empty() || key == "group" || key == "event") return;
        const CellReader& reader = source.cells.for_column(source.layout.is_typed(*position));
        const TextCounts sample = count_sample(source, *position, reader);
        unit = infer_type(sample, reader, {.is_numeric = key != "label"}).notation.unit;
      },
      source.roles, units);
}

/// Whether a column is only row names, or what a separator at the end of each line makes.
bool is_no_column(const Layout& layout, size_t column) {
  if (!layout.is_text) return is_unnamed_index(layout.names[column]);
  const auto is_empty = [&](const SampleRecord& row) { return row.cells[column].empty(); };
  return layout.unnamed[column] &&
         ((column == 0 && layout.has_header) || std::ranges::all_of(layout.sample, is_empty));
}

/// Otherwise the order of the files would decide which columns the model has.
void refuse_extra_columns(const Source& source, const Source& first, const Names& ignored) {
  const NameIndex known(first.layout.names);
  Names extra;
  for (size_t column = 0; column < source.layout.names.size(); ++column) {
    const std::string& name = source.layout.names[column];
    if (!known.find(name) && !find_name(ignored, name) && !is_no_column(source.layout, column)) {
      extra.push_back(name);
    }
  }
  if (extra.empty()) return;
  throw DataError(fmt::format("{}: it has {} that {} lacks: {}", source.name(),
                              counted(extra.size(), "column"), first.name(), list_names(extra)),
                  "give every file the same columns, or list the extra ones in --ignore");
}

}  // namespace

std::vector<ColumnPlan> plan_columns(std::span<Source> sources, const Parameters& parameters,
                                     Schema& schema) {
  const Source& first = sources.front();
  // `ignore` may name a column that only a later file has.
  const auto is_in = [](const Source& source, const std::string& name) {
    return find_name(source.layout.names, name).has_value();
  };
  Names ignored = *parameters.columns.ignore;
  std::erase_if(ignored, [&](const std::string& name) { return !is_in(first, name); });
  ColumnParameters given = parameters.columns;
  given.ignore = ignored;
  std::vector<ColumnPlan> plans = choose_features(first, given, schema.roles);
  add_sidecar_roles(sources, schema.roles);
  Schema wanted = schema;
  for (const ColumnPlan& plan : plans) wanted.columns.push_back({plan.name, plan.type});
  for (Source& source : sources) {
    if (&source != &first) {
      resolve_stacked_layout(source, first, parameters.dialect,
                             {expected_names(wanted, wanted.roles), wanted.missing});
    }
    bind_columns(source, wanted, wanted.roles);
    resolve_cells(source, wanted, parameters.dialect);
    &source == &first ? guess_types(source, plans)
                      : refuse_extra_columns(source, first, *parameters.columns.ignore);
    guess_role_units(source, schema.units);
    source.layout.sample = {};
  }
  for (const std::string& name : *parameters.columns.ignore) {
    if (std::ranges::none_of(sources, [&](const Source& source) { return is_in(source, name); })) {
      ColumnKeys(first).claim_each("ignore", name);
    }
  }
  return plans;
}

}  // namespace boostbin
