#include "training/rule_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "data/ranked_cells.hpp"
#include "folds/drift.hpp"
#include "folds/repeats.hpp"
#include "read/infer/row_numbers.hpp"
#include "read/source.hpp"
#include "runtime/log.hpp"
#include "runtime/pager.hpp"
#include "runtime/parallel.hpp"
#include "text/cells.hpp"
#include "text/names.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

/// An identifier is lost as a feature, so its label must be all but constant. A measurement stays,
/// and may be equal in two units by chance.
constexpr double most_identifier_disagreement = 0.1;
constexpr double most_disagreement = 0.35;
constexpr double most_copy_disagreement = 0.2;

struct UnitColumn {
  std::string name;
  bool is_identifier = false;
  Repeats repeats;
  bool says_more = false;

  /// Of identifiers, the coarsest is best, as a customer's rows include each order's.
  [[nodiscard]] auto merit() const {
    return std::tuple(is_identifier, is_identifier ? repeats.rows : 0, is_serial(),
                      -repeats.disagreement);
  }
  [[nodiscard]] bool is_serial() const {
    return repeats.are_serial && repeats.disagreement <= most_identifier_disagreement;
  }
};

std::optional<UnitColumn> best_unit_column(const Schema& schema, const RepeatSearch& search,
                                           std::span<const SideColumn> candidates, bool is_alone) {
  const auto column_of = [&](const SideColumn& candidate) {
    return std::ranges::find(schema.columns, candidate.name, &Column::name);
  };
  const auto holds_categories = [&](const SideColumn& candidate) {
    const auto column = column_of(candidate);
    return column != schema.columns.end() && column->type == ColumnType::category;
  };
  std::vector<std::optional<Repeats>> all_repeats(candidates.size());
  // Ranks must send their messages in one order, and each thread would count on the same pages.
  const size_t together =
      is_alone && Pager::active() == nullptr ? 1 : std::max<size_t>(candidates.size(), 1);
  parallel_ranges(candidates.size(), together, [&](size_t begin, size_t end) {
    for (size_t index = begin; index < end; ++index) {
      RowVector<double> values = candidates[index].values;
      // The codes of categories have no order.
      if (holds_categories(candidates[index])) {
        for (double& value : values) value = std::isnan(value) ? value : unit_of(value);
      }
      all_repeats[index] = search.in_column(values);
    }
  });

  std::optional<UnitColumn> best;
  for (size_t index = 0; const SideColumn& candidate : candidates) {
    const std::optional<Repeats>& repeats = all_repeats[index++];
    const auto column = column_of(candidate);
    const bool is_feature = column != schema.columns.end();
    if (!repeats) continue;
    log::detail("auto: {:.0f} repeats in column {} disagree {:.2f} times as often as by chance",
                repeats->rows, shown(candidate.name), repeats->disagreement);
    UnitColumn found{candidate.name, false, *repeats};
    found.says_more =
        is_feature && says_more_than_its_unit(schema, column - schema.columns.begin());
    found.is_identifier = !is_feature || holds_categories(candidate) ||
                          hint_of_name(candidate.name) == NameHint::identifier;
    found.repeats.are_serial &= is_feature && column->type == ColumnType::number;
    const double most = found.is_identifier ? most_identifier_disagreement : most_disagreement;
    if (repeats->disagreement <= most && (!best || found.merit() > best->merit())) best = found;
  }
  return best;
}

bool names_time(const Column& column) {
  const std::string name = folded_name(column.name);
  const std::string last_word = name.substr(name.find_last_of("_-.") + 1);
  return column.type == ColumnType::number &&
         (name.ends_with("timestamp") ||
          is_spelling_of(name, "", "t ts step period season quarter hour day week yr mnth") ||
          is_spelling_of(last_word, "", "time datetime date month year"));
}

bool names_place(const Column& column) {
  return is_spelling_of(folded_name(column.name), "", "lat latitude");
}

/// A rule of time or order, if the labels drift along the rows and no sorting explains that.
FoldRule find_order(const Schema& schema, const Dataset& data) {
  constexpr double least_drift_with_time = 0.03;
  constexpr double least_drift = 0.1;
  const LabelOrder labels = order_of_labels(data.targets, schema.classes.size());
  log::detail("auto: along the rows, the labels drift by {:.3f} and trend by {:.3f}", labels.drift,
              labels.trend);
  if (std::max(labels.drift, labels.trend) < least_drift_with_time) return {};

  const std::vector<FeatureOrder> orders = order_of_features(data);
  bool is_explained = labels.is_sorted;
  // Flags alone cannot tell a row's time, and they hide a sorting by the column that they encode.
  bool has_measurement = false;
  for (size_t feature = 0; feature < schema.inputs().size(); ++feature) {
    const Column& column = schema.columns[feature];
    const auto [is_monotone, is_stacked] = orders[feature];
    const std::span<const float> cuts = data.bins.cuts.cuts(feature);
    // A date may start again with each shop, but a number or a time of day that does is a cycle.
    const bool is_date = column.type == ColumnType::date && !cuts.empty() &&
                         ranked_value(column.edges, cuts.back()) > 1;
    constexpr size_t least_times = 16;
    if (is_monotone && (is_date || (is_stacked && names_time(column))) && !column.has_missing &&
        cuts.size() >= least_times) {
      return {.time = column.name};
    }
    has_measurement = has_measurement || cuts.size() >= least_times;
    is_explained =
        is_explained || names_place(column) || (is_stacked && !is_date && !names_time(column));
  }
  return {.in_order = labels.drift >= least_drift && has_measurement && !is_explained};
}

FoldRule likeliest_rule(const Schema& schema, const Dataset& data,
                        std::span<const SideColumn> candidates) {
  const std::vector<uint32_t> rows = rows_to_search(data.bins.rows, data.targets.shard);
  const RepeatSearch search(data, rows);
  const std::optional<UnitColumn> column =
      best_unit_column(schema, search, candidates, data.targets.cluster().is_alone());
  if (column && column->is_identifier)
    return {.fold_by = column->name, .keeps_feature = column->says_more};
  // Rows of one time stay together, and so do the copies of a row.
  FoldRule order = find_order(schema, data);
  if (!order.time.empty()) return order;
  if (const std::optional<Repeats> copies = search.in_rows()) {
    log::detail("auto: {:.0f} repeated rows disagree {:.2f} times as often as by chance",
                copies->rows, copies->disagreement);
    const bool column_says_more =
        column && column->repeats.rows * (1 - column->repeats.disagreement) > 1.25 * copies->rows;
    if (copies->disagreement <= most_copy_disagreement && !column_says_more) {
      return {.fold_by = std::string(fold_by_duplicates)};
    }
  }
  if (column) return {.fold_by = column->name, .keeps_feature = !column->is_serial()};
  return order;
}

}  // namespace

std::vector<SideColumn> unit_candidates(const Names& readable, const Schema& schema,
                                        const CutMatrix& cuts, std::span<const uint32_t> rows) {
  // With nothing else to learn from, a column's values are meant to recur.
  if (schema.inputs().size() < 2) return {};
  const NameIndex in_use(expected_names(schema, schema.roles));
  std::vector<SideColumn> candidates;
  std::vector<SideColumn> measurements;
  for (const std::string& name : readable) {
    // No key could name a column that is spelt like one of its words.
    if (FoldRule{name}.column().empty()) continue;
    const SideColumn column{.name = name, .kind = SideKind::identity, .sample = rows};
    const uint32_t feature = in_use.find_exact(name);
    if (feature == Dictionary::absent) candidates.push_back(column);
    if (feature >= schema.inputs().size()) continue;
    if (schema.columns[feature].type == ColumnType::text) {
      candidates.push_back(column);
      continue;
    }
    const FeatureBins& bins = cuts.features()[feature];
    const bool is_likely = bins.categorical || hint_of_name(name) == NameHint::identifier;
    if (bins.count > least_units && !bins.sparse) {
      (is_likely ? candidates : measurements).push_back(column);
    }
  }
  constexpr size_t most_candidates = 32;
  candidates.insert(candidates.end(), measurements.begin(), measurements.end());
  candidates.resize(std::min(candidates.size(), most_candidates));
  return candidates;
}

FoldRule find_rule(const Schema& schema, const Dataset& data,
                   std::span<const SideColumn> candidates) {
  // Queries are kept whole already.
  if (data.targets.cluster().any(!data.targets.groups.empty())) return {};
  FoldRule rule = likeliest_rule(schema, data, candidates);
  rule.is_found = rule.is_set();
  return rule;
}

bool says_more_than_its_unit(const Schema& schema, size_t feature) {
  const ColumnType type = schema.columns[feature].type;
  return type == ColumnType::date || type == ColumnType::text ||
         std::ranges::any_of(schema.columns, [&](const Column& column) {
           return column.derivation && std::ranges::count(column.derivation->columns, feature) != 0;
         });
}

void log_finding(const FoldRule& rule) {
  std::string finding = "the labels drift along the rows, so the model is validated on later rows";
  std::string_view otherwise = "to take the rows as independent";
  if (rule.fold_by == fold_by_duplicates) {
    finding = "rows repeat beyond chance, so equal rows share a fold";
  } else if (!rule.fold_by.empty()) {
    finding = fmt::format("rows that agree in {} have one label, so they share a fold{}",
                          shown(rule.fold_by), rule.keeps_feature ? "" : " and it is no feature");
    otherwise = "if the same values will come again in scoring";
  } else if (!rule.time.empty()) {
    finding = fmt::format("the labels drift with {}, so the model is validated on later rows",
                          shown(rule.time));
  }
  log::info("auto: {}; {}, pass --fold-by none", finding, otherwise);
}

}  // namespace boostbin
