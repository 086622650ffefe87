#include "read/infer/column_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "boostbin/error.hpp"
#include "read/infer/inference.hpp"
#include "read/parquet/pandas_index.hpp"
#include "runtime/log.hpp"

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

  /// Unlike the other keys, `ignore` may name a column that the header repeats.
  void ignore(const std::string& name) {
    const Names& names = source_.layout.names;
    if (std::ranges::count(names, name) < 2) claim("ignore", name);
    for (size_t column = 0; column < names.size(); ++column) {
      if (names[column] == name && keys_[column].empty()) keys_[column] = "ignore";
    }
  }

  std::string_view operator[](size_t column) const { return keys_[column]; }

 private:
  /// A role already keeps a column from being a feature, so its type is beside the point.
  static bool may_overlap(std::string_view first, std::string_view second) {
    if (second == "ignore") return first != "label";
    return (second == "numeric" || second == "categorical") && first != "numeric";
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
  for (const std::string& name : *given.ignore) keys.ignore(name);
  for (const std::string& name : *given.numeric) keys.claim("numeric", name);
  for (const std::string& name : *given.categorical) keys.claim("categorical", name);

  std::vector<ColumnPlan> plans;
  for (size_t column = 0; column < layout.names.size(); ++column) {
    const bool is_typed = keys[column] == "numeric" || keys[column] == "categorical";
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
    plans.push_back(
        {.name = layout.names[column],
         .type = keys[column] == "categorical" ? ColumnType::category : ColumnType::number,
         .is_final = is_typed,
         .given = is_typed,
         .is_first = column == 0,
         .unnamed = layout.unnamed[column]});
  }
  return plans;
}

void guess_types(const Source& source, std::vector<ColumnPlan>& plans) {
  for (size_t index = 0; index < plans.size(); ++index) {
    ColumnPlan& plan = plans[index];
    if (plan.type == ColumnType::category) continue;
    const CellReader& reader =
        source.cells.for_column(source.layout.is_typed(source.features[index]));
    CellKinds kinds;
    for (const SampleRecord& row : source.layout.sample) {
      kinds.add(row.cells[source.features[index]], 1, reader);
    }
    plan.type = kinds.type();
    if (plan.given && plan.type == ColumnType::category) {
      plan.type = kinds.dates > kinds.numbers ? ColumnType::date : ColumnType::number;
    }
  }
}

void warn_of_extra_columns(const Source& source, const Source& first) {
  const NameIndex known(first.layout.names);
  Names extra;
  for (const std::string& name : source.layout.names) {
    if (!known.find(name) && !is_unnamed_index(name)) extra.push_back(name);
  }
  if (extra.empty()) return;
  log::warning("{}: left out {}, which {} lacks", source.name(), list_names(extra), first.name());
}

}  // namespace

void CellKinds::add(std::string_view text, uint64_t rows, const CellReader& reader) {
  const std::optional<double> number = reader.value(text, ColumnType::number);
  if (number && std::isnan(*number)) return;
  present += rows;
  if (number) {
    numbers += rows;
  } else if (reader.value(text, ColumnType::date)) {
    dates += rows;
  }
}

ColumnType CellKinds::type() const {
  if (is_nearly_all(numbers, present)) return ColumnType::number;
  return is_nearly_all(dates, present) ? ColumnType::date : ColumnType::category;
}

std::vector<ColumnPlan> plan_columns(std::span<Source> sources, const Parameters& parameters,
                                     Schema& schema) {
  const Source& first = sources.front();
  std::vector<ColumnPlan> plans = choose_features(first, parameters.columns, schema.roles);
  Schema wanted = schema;
  for (const ColumnPlan& plan : plans) wanted.columns.push_back({plan.name, plan.type});
  for (Source& source : sources) {
    if (&source != &first) {
      resolve_stacked_layout(source, first, parameters.dialect,
                             {expected_names(wanted, wanted.roles), wanted.missing});
    }
    bind_columns(source, wanted, wanted.roles);
    resolve_cells(source, wanted, parameters.dialect);
    &source == &first ? guess_types(source, plans) : warn_of_extra_columns(source, first);
    source.layout.sample = {};
  }
  return plans;
}

}  // namespace boostbin
