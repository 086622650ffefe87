#include "read/infer/task.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "boostbin/error.hpp"
#include "read/cells/cell_reader.hpp"
#include "read/cells/classes.hpp"
#include "runtime/log.hpp"
#include "text/amounts.hpp"
#include "text/limits.hpp"
#include "text/names.hpp"

namespace boostbin {
namespace {

/// A constant label still needs a class that it is not.
Names with_other_class(const std::string& only, const Setting<std::string>& positive) {
  const ClassIndex index({only});
  if (positive.given() && !index.find(*positive, parse_number(*positive).value_or(missing_value))) {
    return {only, *positive};
  }
  if (only == "0" || only == "1") return {"0", "1"};
  if (only == "-1") return {"-1", "1"};
  return {"not " + only, only};
}

void put_positive_last(Names& classes, const std::string& positive, const std::string& where) {
  const auto index =
      ClassIndex(classes).find(positive, parse_number(positive).value_or(missing_value));
  if (!index) {
    throw UsageError(
        fmt::format("{}: no label is {}, which positive names", where, shown(positive)),
        fmt::format("the labels are {}", list_names(classes)));
  }
  std::swap(classes[*index], classes.back());
}

/// `0.0` and `+1` are flags in some tool's spelling, and not names.
void spell_flags_plainly(Names& names) {
  const auto is_flag = [](const std::string& name) {
    return is_listed(class_code(name), " -1 0 1 ");
  };
  if (names.size() > 2 || !std::ranges::all_of(names, is_flag)) return;
  std::ranges::transform(names, names.begin(), class_code);
}

/// `Yes`, `yes`, `No` and `NO.` are two classes, and so are `0`, `1` and `True`. Single letters are
/// left apart, as their case may be what is to be learnt.
void merge_into_two(Names& names) {
  std::map<std::string, std::string> by_stem;
  for (const std::string& name : names) {
    std::string stem = folded_name(class_code(name));
    if (stem.size() > 2 && stem.ends_with('.')) stem.pop_back();
    if (const auto truth = truth_number(stem)) stem = *truth == 1 ? "1" : "0";
    by_stem.try_emplace(stem.size() == 1 && !is_digit(stem.front()) ? name : stem, name);
  }
  if (by_stem.size() != 2 || names.size() == 2) return;
  const Names two{by_stem.begin()->second, by_stem.rbegin()->second};
  const ClassIndex index(two);
  const auto is_found = [&](const std::string& name) {
    return index.find(name, missing_value).has_value();
  };
  if (!std::ranges::all_of(names, is_found)) return;
  log::info("the labels {} are taken for two classes", list_names(names));
  names = two;
}

/// Text makes the labels classes, but they may be numbers with strays, or identifiers.
void check_guess_of_classes(const LabelProfile& labels, const Names& names,
                            const std::string& where) {
  const LabelProfile::Counts& rows = labels.rows();
  const std::string& example = *std::ranges::min_element(
      names, {}, [](const std::string& name) { return parse_number(name).has_value(); });
  if (!labels.has_few() && (names.size() * 2 > rows.all || are_mostly(names, looks_like_amount))) {
    throw DataError(
        fmt::format("{}: labels such as {} are not plain numbers, and {} classes seem too many",
                    where, shown(example), names.size()),
        "check --label and give numbers one unit, or confirm with --objective multiclass");
  }
  if (rows.text * 2 < rows.all) {
    throw DataError(
        fmt::format("{}: labels such as {} are not plain numbers, but most are", where,
                    shown(example)),
        "correct them for regression, or take all for classes with --objective multiclass");
  }
}

void check_classes(const Task& task, bool is_given, const std::string& where) {
  const Names& classes = task.classes;
  if (traits_of(task.objective).kind == TaskKind::binary && classes.size() > 2) {
    throw DataError(fmt::format("{}: the objective binary needs two labels, but there are {}: {}",
                                where, classes.size(), list_names(classes)),
                    "correct the labels, or use --objective multiclass");
  }
  const std::vector<std::vector<size_t>> twins = twin_groups(classes);
  if (twins.empty()) return;
  const std::string cause = fmt::format("{}: {} and {} are nearly the same", where,
                                        shown(classes[twins[0][0]]), shown(classes[twins[0][1]]));
  if (!is_given) {
    throw DataError(cause, fmt::format("spell them alike, or keep them apart with --objective {}",
                                       name_of(task.objective)));
  }
  log::warning("{}, but are two classes", cause);
}

/// Whether two labels are 0 and a size that no code of a class would have, as with a flat fee. A
/// chance would then be on another scale than the label.
bool are_nothing_or_an_amount(const Names& names, const Parameters& parameters) {
  const bool speaks_of_classes = parameters.columns.positive.given() ||
                                 parameters.task.class_weight.given() ||
                                 parameters.task.metric.given();
  if (speaks_of_classes || names.size() != 2 || class_code(names[0]) != "0") return false;
  const double size = parse_number(names[1]).value_or(0);
  return size >= 10 || size != std::floor(size);
}

/// An exposure multiplies a mean, which may be of counts or of amounts.
Task task_for_exposure(const LabelProfile::Counts& rows, const std::string& unit) {
  // Counts that are often 0 are also often 1 or 2. Amounts leap from nothing to hundreds.
  const bool leaps =
      rows.zero > 5 * (rows.small + 1) && rows.all - rows.zero > 10 * (rows.small + 1);
  if (rows.fractional == 0 && !is_currency(unit) && !leaps) {
    return {.objective = ObjectiveKind::poisson,
            .reason = "the labels are whole numbers, and taken for counts"};
  }
  if (rows.zero == 0) {
    return {.objective = ObjectiveKind::gamma, .reason = "the labels are amounts, all above 0"};
  }
  return {.objective = ObjectiveKind::tweedie,
          .reason = "the labels are amounts, with zeros among them"};
}

}  // namespace

std::optional<ObjectiveKind> objective_from_keys(const Parameters& parameters, const Roles& roles) {
  if (parameters.task.objective.given()) return *parameters.task.objective;
  if (!roles.group.empty()) return ObjectiveKind::lambdarank;
  if (!roles.event.empty()) return ObjectiveKind::cox;
  if (!roles.exposure.empty()) return ObjectiveKind::poisson;
  return std::nullopt;
}

bool text_is_stray(const LabelProfile& labels, std::optional<ObjectiveKind> objective) {
  const LabelProfile::Counts& rows = labels.rows();
  if (rows.text == 0 || objective) return false;
  const uint64_t numbers = rows.all - rows.text;
  if (!labels.has_few()) return numbers > rows.text;
  return labels.distinct().size() > 2 && is_nearly_all(numbers, rows.all);
}

Task resolve_task(const LabelProfile& labels, const Parameters& parameters, const Schema& schema,
                  const std::string& where) {
  const Setting<std::string>& positive = parameters.columns.positive;
  const bool is_given = parameters.task.objective.given();
  const std::optional<ObjectiveKind> objective = objective_from_keys(parameters, schema.roles);
  const bool is_text = labels.rows().text != 0;
  Names names = labels.has_many() ? Names() : labels.distinct();
  if (!objective || traits_of(*objective).kind == TaskKind::binary) merge_into_two(names);
  spell_flags_plainly(names);
  if (names.size() == 1) {
    log::warning("{}: every label is {}, so the model will be constant", where, shown(names[0]));
  }

  Task task;
  if (objective == ObjectiveKind::poisson && !is_given) {
    task = task_for_exposure(labels.rows(), schema.units.label);
  } else if (objective) {
    task.objective = *objective;
  } else if (are_nothing_or_an_amount(names, parameters)) {
    task.reason = "the label is 0 or one amount; if those are classes, use --objective binary";
  } else if (names.size() == 2 || (names.size() == 1 && (is_text || positive.given()))) {
    task.objective = ObjectiveKind::binary;
  } else if (is_text) {
    task.objective = ObjectiveKind::multiclass;
    if (!labels.has_many()) check_guess_of_classes(labels, names, where);
  } else if (names.size() > 2 && labels.has_few() && labels.rows().fractional == 0) {
    log::info(
        "{}: the label is one of {} whole numbers; if they are classes, use "
        "--objective multiclass",
        where, names.size());
  }

  if (traits_of(task.objective).has_classes()) {
    if (labels.has_many()) {
      throw DataError(
          fmt::format("{}: the label has more classes than the limit of {}", where,
                      max_label_classes),
          "check --label; for regression it must hold plain numbers, under --objective squared");
    }
    task.classes = names.size() == 1 ? with_other_class(names[0], positive) : std::move(names);
    check_classes(task, is_given, where);
  }
  if (positive.given() && task.classes.size() != 2) {
    throw UsageError(
        fmt::format("{}: positive needs a label of two classes, but the objective is {}", where,
                    name_of(task.objective)),
        "leave out --positive, or check the labels");
  }
  if (positive.given()) put_positive_last(task.classes, *positive, where);
  return task;
}

}  // namespace boostbin
