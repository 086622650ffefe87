#include "exchange/foreign_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "exchange/float64_thresholds.hpp"
#include "exchange/limits.hpp"
#include "runtime/log.hpp"
#include "text/cells.hpp"
#include "text/names.hpp"
#include "text/spelling.hpp"

namespace boostbin {
namespace {

/// The nodes that the root reaches, level by level, so that children are neighbours.
ForeignTree in_level_order(ForeignTree tree, size_t features) {
  ForeignTree ordered;
  std::vector<bool> taken(tree.size());
  const auto take = [&](size_t index) {
    if (index >= tree.size()) throw DataError("a node lies outside the tree");
    if (taken[index]) throw DataError("a node has two parents");
    taken[index] = true;
    ordered.push_back(std::move(tree[index]));
  };
  take(0);
  for (size_t index = 0; index < ordered.size(); ++index) {
    Node& node = ordered[index].node;
    if (!std::isfinite(node.value) || std::isnan(node.cover)) {
      throw DataError("a leaf's value or a cover is not finite");
    }
    if (ordered[index].is_leaf) continue;
    if (node.feature >= features) throw DataError("a split is on a feature that does not exist");
    if (std::isnan(node.threshold) || std::isnan(node.gain)) throw DataError("a split holds a NaN");
    node.left = ordered.size();
    take(ordered[index].left);
    take(ordered[index].right);
  }
  return ordered;
}

/// Gives a categorical column its names, and its splits their sets.
class CategoryNamer {
 public:
  void name(const ForeignColumn& foreign, const std::vector<ForeignNode*>& splits, Column& column) {
    const std::map<std::string, uint32_t> codes =
        foreign.categories ? named_codes(foreign, splits) : numbered_codes(foreign, splits);
    categories_ += codes.size();
    set_bits_ += codes.size() * splits.size();
    if (categories_ > max_imported_categories) refuse_categories();
    if (set_bits_ > max_imported_set_bits) {
      throw DataError(fmt::format("the sets of categories would pass the limit of {} MiB",
                                  max_imported_set_bits >> 23));
    }

    column.type = ColumnType::category;
    std::multimap<uint32_t, uint32_t> places;
    for (const auto& [name, code] : codes) {
      places.emplace(code, column.categories.size());
      column.categories.push_back(name);
    }
    for (ForeignNode* split : splits) fill_set(places, *split);
  }

 private:
  [[noreturn]] static void refuse_categories() {
    throw DataError(
        fmt::format("there are more categories than the limit of {}", max_imported_categories));
  }

  static void fill_set(const std::multimap<uint32_t, uint32_t>& places, ForeignNode& split) {
    Node& node = split.node;
    node.categories = BitField(places.size());
    const auto add = [&](auto first, auto last) {
      for (; first != last; ++first) node.categories.set(first->second);
    };
    if (split.codes) {
      for (const uint32_t code : *split.codes)
        add(places.lower_bound(code), places.upper_bound(code));
    } else if (node.threshold >= 0) {
      // A threshold on the codes themselves, as for an ordered category.
      const double last = std::min<double>(node.threshold, max_imported_index);
      add(places.begin(), places.upper_bound(static_cast<uint32_t>(last)));
    }
    node.threshold = 0;
  }

  /// pandas writes whole numbers as 3.0 in a column with missing values.
  static void add_other_spelling(const std::string& name, uint32_t code,
                                 std::map<std::string, uint32_t>& codes) {
    if (name.ends_with(".0")) codes.emplace(name.substr(0, name.size() - 2), code);
    if (name.find_first_not_of("-0123456789") == std::string::npos)
      codes.emplace(name + ".0", code);
  }

  static std::set<uint32_t> listed_codes(const std::vector<ForeignNode*>& splits) {
    std::set<uint32_t> codes;
    for (const ForeignNode* split : splits) {
      if (split->codes) codes.insert(split->codes->begin(), split->codes->end());
    }
    return codes;
  }

  static std::map<std::string, uint32_t> named_codes(const ForeignColumn& foreign,
                                                     const std::vector<ForeignNode*>& splits) {
    const Names& names = foreign.categories->names;
    if (const auto used = listed_codes(splits); !used.empty() && *used.rbegin() >= names.size()) {
      throw DataError(fmt::format("a split lists the code {}, but only {} categories have names",
                                  *used.rbegin(), names.size()),
                      "name them all with --codes");
    }
    std::map<std::string, uint32_t> codes;
    for (uint32_t code = 0; code < names.size(); ++code) {
      if (!is_utf8(names[code])) throw DataError("a category's name is not UTF-8 text");
      // A cell is read without the blanks at its ends.
      const std::string_view name = without_blanks(names[code]);
      if (!codes.emplace(name, code).second) {
        throw DataError(fmt::format("two categories are named {}, blanks aside", shown(name)));
      }
    }
    for (uint32_t code = 0; code < names.size(); ++code) {
      if (foreign.categories->is_numeric) {
        add_other_spelling(names[code], code, codes);
      } else if (foreign.takes_codes_too) {
        codes.emplace(std::to_string(code), code);
      }
    }
    return codes;
  }

  static std::map<std::string, uint32_t> numbered_codes(const ForeignColumn& foreign,
                                                        const std::vector<ForeignNode*>& splits) {
    std::set<uint32_t> known = listed_codes(splits);
    known.insert(foreign.seen_codes.begin(), foreign.seen_codes.end());
    // An unknown code is read as missing. That is right unless a split tells the two apart, and
    // then the file does not say how many codes there are, so a generous number is made known.
    const auto parts_them = [](const ForeignNode* split) {
      return !split->codes || split->node.missing_goes_left;
    };
    if (std::ranges::any_of(splits, parts_them)) {
      const size_t count = 256 + (known.empty() ? 0 : size_t{2} * *known.rbegin());
      if (2 * count > max_imported_categories) refuse_categories();
      for (uint32_t code = 0; code < count; ++code) known.insert(code);
      log::warning("column {}: a code of {} or more will be read as missing", shown(foreign.name),
                   count);
    }
    std::map<std::string, uint32_t> codes;
    for (const uint32_t code : known) {
      add_other_spelling(codes.emplace(std::to_string(code), code).first->first, code, codes);
    }
    return codes;
  }

  size_t categories_ = 0;
  uint64_t set_bits_ = 0;
};

std::vector<Column> adopt_columns(ForeignModel& foreign) {
  std::vector<std::vector<ForeignNode*>> splits(foreign.columns.size());
  for (ForeignTree& tree : foreign.trees) {
    for (ForeignNode& node : tree) {
      if (node.is_leaf) continue;
      if (node.node.feature < splits.size()) {
        splits[node.node.feature].push_back(&node);
      } else if (node.codes) {
        throw DataError("a split lists categories of a statistic");
      }
    }
  }

  std::vector<Column> columns;
  std::set<std::string_view> names;
  Names unnamed;
  CategoryNamer namer;
  for (const ForeignColumn& source : foreign.columns) {
    if (!is_utf8(source.name) || !names.insert(source.name).second) {
      throw DataError(
          fmt::format("the column name {} is repeated, or is not UTF-8", shown(source.name)),
          "name the columns with --columns");
    }
    const std::vector<ForeignNode*>& own = splits[columns.size()];
    // The files do not say whether training saw missing values, so none is worth a warning.
    Column& column =
        columns.emplace_back(Column{source.name,
                                    source.is_date ? ColumnType::date : ColumnType::number,
                                    {},
                                    true,
                                    source.notation});
    const auto tests_set = [](const ForeignNode* split) { return split->codes.has_value(); };
    if (!source.categories && std::ranges::none_of(own, tests_set)) {
      column.edges =
          source.edges.empty() ? rank_float64_thresholds(own, source.is_float64) : source.edges;
      continue;
    }
    if (!source.categories) unnamed.push_back(source.name);
    within("column " + shown(source.name), [&] { namer.name(source, own, column); });
  }
  if (!unnamed.empty()) {
    log::warning(
        "the file has no names for the categories of {}, so their cells must be codes; to name "
        "them, use --codes",
        list_names(unnamed));
  }
  return columns;
}

/// Only what the file says, and not boostbin's defaults, which had no part in the model.
std::string adopted_settings(ObjectiveKind objective, double parameter) {
  std::string toml = fmt::format("objective = \"{}\"\n", name_of(objective));
  if (objective == ObjectiveKind::quantile) toml += fmt::format("quantiles = [{}]\n", parameter);
  if (objective == ObjectiveKind::huber && parameter > 0 && std::isfinite(parameter)) {
    toml += fmt::format("huber_delta = {}\n", parameter);
  }
  if (objective == ObjectiveKind::tweedie && parameter >= 1 && parameter <= 2) {
    toml += fmt::format("tweedie_power = {}\n", parameter);
  }
  return toml;
}

}  // namespace

Model adopt(ForeignModel foreign) {
  if (!foreign.doubt.empty()) {
    throw DataError(foreign.doubt, "list the columns and their categories with --codes");
  }
  Model& model = foreign.model;
  const size_t features = foreign.columns.size() + model.lookups.size();
  for (size_t index = 0; index < foreign.trees.size(); ++index) {
    ForeignTree& tree = foreign.trees[index];
    tree = within(fmt::format("tree {}", index),
                  [&] { return in_level_order(std::move(tree), features); });
  }
  model.schema.columns = adopt_columns(foreign);
  for (ForeignTree& tree : foreign.trees) {
    Tree& adopted = model.trees.emplace_back();
    for (ForeignNode& node : tree) adopted.push_back(std::move(node.node));
  }

  const double parameter = foreign.loss_parameter.value_or(0);
  if (model.task().kind == TaskKind::quantiles) {
    if (!(parameter > 0 && parameter < 1)) throw DataError("the quantile is not between 0 and 1");
    model.quantiles = {parameter};
  }
  model.settings = adopted_settings(model.objective, parameter);
  if (foreign.is_forest) model.settings += "booster = \"forest\"\n";
  return std::move(model);
}

}  // namespace boostbin
