#include "cache/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "boostbin/error.hpp"
#include "config/keys.hpp"
#include "config/settings.hpp"
#include "config/values.hpp"
#include "read/cells/target_reader.hpp"
#include "read/source.hpp"
#include "text/names.hpp"
#include "text/numbers.hpp"

namespace boostbin {
namespace {

Parameters parameters_of(const CacheHeader& header) {
  Parameters made{.columns = header.columns};
  made.cells.missing = header.schema.missing;
  made.cells.absent = header.schema.absent;
  made.cells.date_format = header.schema.date_format;
  made.task.objective = header.objective;
  made.tree.max_bins = header.max_bins;
  return made;
}

std::string spelt_setting(std::string_view name, Parameters parameters) {
  const std::vector<Key> keys = keys_of(parameters);
  return fmt::format("{} = {}", name, value_toml(*std::ranges::find(keys, name, &Key::name)));
}

/// Resolves the user's keys against those that a cache was made with. Another spelling of the same
/// thing is kept as it was typed, since a model records that.
class CacheAgreement {
 public:
  CacheAgreement(const CacheFile& cache, Parameters& given)
      : path_(cache.path()),
        header_(cache.header()),
        schema_(header_.schema),
        made_(parameters_of(header_)),
        given_(given) {}

  void resolve_bins_and_cells() {
    resolve("max_bins", made_.tree.max_bins, given_.tree.max_bins);
    resolve("absent", made_.cells.absent, given_.cells.absent);
    resolve("date_format", made_.cells.date_format, given_.cells.date_format);
    resolve("missing", made_.cells.missing, given_.cells.missing, [&] {
      return std::set(schema_.missing.begin(), schema_.missing.end()) ==
             std::set(given_.cells.missing->begin(), given_.cells.missing->end());
    });
  }

  void resolve_columns() {
    const ColumnParameters& made = made_.columns;
    ColumnParameters& given = given_.columns;
    for_each_role(
        [&](std::string_view key, const auto& before, auto& now, const std::string& column) {
          resolve(key, before, now, [&] { return column_named(*now) == column; });
        },
        made, given, schema_.roles);
    resolve("positive", made.positive, given.positive, [&] {
      const double number = parse_number(*given.positive).value_or(missing_value);
      return schema_.classes.size() == 2 &&
             ClassIndex(schema_.classes).find(*given.positive, number) == 1U;
    });
    resolve_list("ignore", made.ignore, given.ignore, [](ColumnType) { return false; });
    resolve_list("categorical", made.categorical, given.categorical,
                 [](ColumnType type) { return type == ColumnType::category; });
    resolve_list("text", made.text, given.text,
                 [](ColumnType type) { return type == ColumnType::text; });
    if (made.derive.given() && !given.derive.given()) given.derive = *made.derive;
    resolve_list("numeric", made.numeric, given.numeric,
                 [](ColumnType type) { return type != ColumnType::category; });
  }

  /// Call it last, since the objective must suit the roles.
  void resolve_objective() {
    Setting<ObjectiveKind>& objective = given_.task.objective;
    if (!objective.given()) objective = header_.objective;
    if (*objective == header_.objective) return adopt_objective_values();
    const std::string obstacle = obstacle_to(*objective);
    if (!obstacle.empty()) refuse("objective", ": " + obstacle);
    try {
      validate(given_);
    } catch (const UsageError& error) {
      refuse("objective", fmt::format(": {}", error.what()));
    }
  }

 private:
  /// The bins do not depend on these, so the user's may differ.
  void adopt_objective_values() {
    const std::vector<double>& values = header_.objective_values;
    if (values.empty()) return;
    const auto adopt = [&](ObjectiveKind owner, auto& key, const auto& value) {
      if (header_.objective == owner && !key.given()) key = value;
    };
    adopt(ObjectiveKind::quantile, given_.task.quantiles, values);
    adopt(ObjectiveKind::huber, given_.task.huber_delta, values.front());
    adopt(ObjectiveKind::tweedie, given_.task.tweedie_power, values.front());
    validate(given_);
  }

  template <typename T>
  void resolve(std::string_view key, const Setting<T>& made, Setting<T>& given,
               const std::function<bool()>& means_the_same = {}) {
    if (!given.given()) given = *made;
    if (*given != *made && !(means_the_same && means_the_same())) refuse(key);
  }

  /// A list may be in any order, and may add features whose type `suits` the key anyway.
  void resolve_list(std::string_view key, const Setting<Names>& made, Setting<Names>& given,
                    bool (*suits)(ColumnType)) {
    resolve(key, made, given, [&] {
      std::set<std::string> needed;
      std::set<std::string> named;
      for (const std::string& name : *made) needed.insert(column_named(name));
      for (const std::string& name : *given) named.insert(column_named(name));
      std::set<std::string> allowed = needed;
      for (const Column& column : schema_.columns) {
        if (suits(column.type)) allowed.insert(column.name);
      }
      return std::ranges::includes(named, needed) && std::ranges::includes(allowed, named);
    });
  }

  /// The known column that `name` would have found in the table, or else `name`.
  std::string column_named(const std::string& name) {
    if (known_.empty()) {
      std::set<std::string> names(made_.columns.ignore->begin(), made_.columns.ignore->end());
      for (const Column& column : schema_.columns) names.insert(column.name);
      for_each_role([&](std::string_view, const std::string& role) { names.insert(role); },
                    schema_.roles);
      known_.assign(names.begin(), names.end());
    }
    const auto found = find_name(known_, name);
    return found ? known_[*found] : name;
  }

  /// Why the stored labels are not those that `objective` would read. Empty if they are.
  [[nodiscard]] std::string obstacle_to(ObjectiveKind objective) const {
    if (traits_of(objective).has_classes() != traits_of(header_.objective).has_classes()) {
      return traits_of(objective).has_classes() ? "its labels are numbers, not classes"
                                                : "its labels are classes, not numbers";
    }
    if (objective == ObjectiveKind::binary && schema_.classes.size() != 2) {
      return fmt::format("it has {} classes", schema_.classes.size());
    }
    if (objective == ObjectiveKind::lambdarank && header_.queries == 0) return "it has no queries";
    const LabelFloor floor = traits_of(objective).label_floor;
    if ((floor == LabelFloor::zero && header_.lowest_label < 0) ||
        (floor == LabelFloor::above_zero && header_.lowest_label <= 0)) {
      return fmt::format("it holds the label {}, which is too low", header_.lowest_label);
    }
    if (header_.bad_rows == BadRows::skip && floor < traits_of(header_.objective).label_floor) {
      return "rows with lower labels may have been skipped as bad";
    }
    return {};
  }

  [[noreturn]] void refuse(std::string_view key, std::string_view reason = {}) const {
    throw UsageError(
        fmt::format("{}: {} contradicts the bin cache, which was made with {}{}", path_,
                    spelt_setting(key, given_), spelt_setting(key, made_), reason),
        fmt::format("leave {} out, or make the cache again with 'boostbin bin'", key));
  }

  const std::string& path_;
  const CacheHeader& header_;
  const Schema& schema_;
  Parameters made_;
  Parameters& given_;
  Names known_;
};

}  // namespace

Parameters with_cache_settings(const CacheFile& cache, Parameters parameters) {
  CacheAgreement agreement(cache, parameters);
  agreement.resolve_bins_and_cells();
  agreement.resolve_columns();
  agreement.resolve_objective();
  return parameters;
}

}  // namespace boostbin
