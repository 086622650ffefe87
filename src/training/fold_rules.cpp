#include "training/fold_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "boostbin/error.hpp"
#include "cache/derived.hpp"
#include "folds/repeats.hpp"
#include "runtime/log.hpp"
#include "text/cells.hpp"
#include "text/names.hpp"
#include "training/rule_search.hpp"

namespace boostbin {
namespace {

/// A query lies in one fold: it has the time of its earliest row, and must have one unit.
void align_with_queries(const FoldRule& rule, Targets& targets) {
  std::map<uint32_t, uint32_t> first_rows;
  for (uint32_t row = 0; row < targets.groups.size(); ++row) {
    const uint32_t first = first_rows.try_emplace(targets.groups[row], row).first->second;
    if (!targets.times.empty()) {
      targets.times[first] = std::min(targets.times[first], targets.times[row]);
    } else if (targets.units[row] != targets.units[first]) {
      throw DataError(
          fmt::format("one query has both rows {} and {}, which differ in --fold-by {}",
                      targets.shard.rows_before + first + 1, targets.shard.rows_before + row + 1,
                      shown(rule.fold_by)),
          "a query must lie in one fold: choose another column, or leave --fold-by out");
    }
  }
  for (size_t row = 0; !targets.times.empty() && row < targets.groups.size(); ++row) {
    targets.times[row] = targets.times[first_rows[targets.groups[row]]];
  }
}

/// The feature that `fold_by` names, unless it holds dates or free text, or something asks to keep
/// it.
std::optional<size_t> identifier_feature(const Parameters& parameters, const Model& start) {
  Names names;
  for (const Column& column : start.schema.inputs()) names.push_back(column.name);
  const std::optional<size_t> feature = find_name(names, *parameters.validation.fold_by);
  if (!feature || names.size() == 1 || !start.intercepts.empty()) return std::nullopt;
  if (says_more_than_its_unit(start.schema, *feature)) return std::nullopt;
  Names wanted = *parameters.columns.numeric;
  wanted.insert(wanted.end(), parameters.tree.no_split->begin(), parameters.tree.no_split->end());
  for (const auto& [name, direction] : *parameters.tree.monotone) wanted.push_back(name);
  for (const Names& group : *parameters.tree.interactions) {
    wanted.insert(wanted.end(), group.begin(), group.end());
  }
  const auto is_it = [&](const std::string& name) { return find_name(names, name) == feature; };
  return std::ranges::any_of(wanted, is_it) ? std::nullopt : feature;
}

void drop_column(Problem& problem, size_t feature) {
  Schema& schema = problem.start.schema;
  if (const auto number = numbered_name(schema.columns[feature].name, 'c')) {
    schema.headerless_width = std::max(schema.headerless_width, *number);
  }
  std::vector<uint32_t> kept(schema.columns.size());
  std::iota(kept.begin(), kept.end(), 0);
  std::erase(kept, feature);
  schema = with_columns(std::move(schema), kept);
  problem.training.data.bins.keep_features(kept);
  if (problem.validation) problem.validation->data.bins.keep_features(kept);
}

}  // namespace

FoldRule given_rule(const ValidationParameters& keys) {
  FoldRule rule{.time = *keys.time, .in_order = *keys.in_order};
  if (!rule.is_set()) rule.fold_by = *keys.fold_by;
  return rule;
}

void read_rule_column(Table& table, const Survey& survey, FoldRule& rule, Targets& targets) {
  if (rule.column().empty()) return;
  SideColumn column{rule.fold_by, "--fold-by", SideKind::identity};
  if (!rule.time.empty()) column = {rule.time, "--time", SideKind::time};
  table.read(survey, [](const RowBlock& /*block*/) {}, {&column, 1});
  if (rule.time.empty()) {
    targets.units.resize(column.values.size());
    std::ranges::transform(column.values, targets.units.begin(), unit_of);
  } else {
    targets.times = std::move(column.values);
    rule.times_are_dates = column.holds_dates;
  }
}

FoldRule rule_for_cache(const FoldRule& given, bool may_search, const CacheFile& cache,
                        Problem& problem) {
  Dataset& data = problem.training.data;
  FoldRule rule = cache.header().rule;
  if (!given.column().empty()) {
    if (folded_name(given.fold_by) != folded_name(rule.fold_by) ||
        folded_name(given.time) != folded_name(rule.time)) {
      const std::string_view flag = given.time.empty() ? "--fold-by" : "--time";
      throw UsageError(
          fmt::format("{}: {} needs the cells of {}, and the bin cache does not hold them",
                      cache.path(), flag, shown(given.column())),
          fmt::format("make the cache again with that {}, or train on the table", flag));
    }
    return {.fold_by = given.fold_by, .time = given.time, .times_are_dates = rule.times_are_dates};
  }
  if (!given.is_set() && rule.is_set() && (may_search || !rule.is_found)) return rule;
  data.targets.units = {};
  data.targets.times = {};
  if (!may_search) return given;
  rule = find_rule(problem.start.schema, data, {});
  if (rule.time.empty()) return rule;
  log::info("auto: the labels drift with {}, but the bin cache lacks its times; make it again",
            shown(rule.time));
  return {};
}

void follow_rule(FoldRule& rule, Parameters& parameters, Problem& problem) {
  if (rule.is_found && rule.fold_by.empty() && parameters.validation.in_order.given()) {
    // The key is false, or nothing would have been searched for.
    rule = {};
    problem.training.data.targets.times = {};
  }
  if (rule.is_found) log_finding(rule);
  // Independent rows are the default, so a model does not record that.
  parameters.validation = {};
  if (!rule.is_set() || rule.fold_by == fold_by_none) return;
  parameters.validation.fold_by.suggest(rule.fold_by);
  parameters.validation.time.suggest(rule.time);
  parameters.validation.in_order.suggest(rule.in_order);
  if (Names numeric = *parameters.columns.numeric; rule.keeps_feature) {
    const auto column =
        std::ranges::find(problem.start.schema.columns, rule.fold_by, &Column::name);
    if (column != problem.start.schema.columns.end() && column->type == ColumnType::number &&
        !find_name(numeric, rule.fold_by)) {
      numeric.push_back(rule.fold_by);
      parameters.columns.numeric = numeric;
    }
  }

  Dataset& data = problem.training.data;
  if (rule.in_order) {
    data.targets.times.resize(data.bins.rows);
    std::iota(data.targets.times.begin(), data.targets.times.end(),
              data.targets.shard.rows_before + 1.0);
  }
  if (rule.fold_by == fold_by_duplicates) {
    data.targets.units = units_of_equal_rows(data.bins);
  } else if (const auto feature = identifier_feature(parameters, problem.start);
             feature && !rule.fold_by.empty()) {
    drop_column(problem, *feature);
  }
  align_with_queries(rule, data.targets);
}

}  // namespace boostbin
