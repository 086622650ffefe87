#include "read/infer/labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "boostbin/error.hpp"
#include "read/cells/target_reader.hpp"
#include "runtime/log.hpp"
#include "text/limits.hpp"
#include "text/names.hpp"

namespace boostbin {
namespace {

/// Labels of up to this many whole numbers may well be classes.
constexpr size_t few_values = 30;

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

void warn_of_near_twins(const Names& classes, const std::string& where) {
  const std::vector<std::vector<size_t>> twins = twin_groups(classes);
  if (twins.empty()) return;
  log::warning("{}: {} and {} are nearly the same, but are two classes", where,
               shown(classes[twins[0][0]]), shown(classes[twins[0][1]]));
}

/// Text makes the labels classes, but they may be numbers with a unit, or identifiers.
void check_guess_of_classes(const LabelProfile& labels, const std::string& where) {
  if (labels.has_many()) return;
  const Names names = labels.distinct();
  const std::string& example = *std::ranges::min_element(
      names, {}, [](const std::string& name) { return parse_number(name).has_value(); });
  if (names.size() > few_values &&
      (names.size() * 2 > labels.rows() || are_mostly(names, looks_like_amount))) {
    throw DataError(
        fmt::format("{}: labels such as {} are not plain numbers, and {} classes seem too many",
                    where, shown(example), names.size()),
        "check --label and remove any units, or confirm with --objective multiclass");
  }
  if (labels.text_rows() != labels.rows() || are_mostly(names, looks_like_amount)) {
    log::warning("{}: labels such as {} are not plain numbers, so there are {} classes", where,
                 shown(example), names.size());
  }
}

Names resolve_classes(const LabelProfile& labels, ObjectiveKind objective,
                      const Setting<std::string>& positive, const std::string& where) {
  if (labels.has_many()) {
    throw DataError(
        fmt::format("{}: the label has more classes than the limit of {}", where,
                    max_label_classes),
        "check --label; for regression it must hold plain numbers, under --objective squared");
  }
  Names classes = labels.distinct();
  if (traits_of(objective).kind == TaskKind::binary && classes.size() > 2) {
    throw DataError(fmt::format("{}: the objective binary needs two labels, but there are {}: {}",
                                where, classes.size(), list_names(classes)),
                    "correct the labels, or use --objective multiclass");
  }
  warn_of_near_twins(classes, where);
  if (classes.size() == 1) classes = with_other_class(classes.front(), positive);
  return classes;
}

}  // namespace

void LabelProfile::see(const Cells& cells, std::span<const double> values,
                       const std::string& column) {
  rows_ += values.size();
  text_rows_ += std::ranges::count_if(values, [](double value) { return std::isnan(value); });
  std::string scratch;
  if (!has_many()) spellings_.find_all(cells, codes_);
  for (size_t row = 0; row < values.size() && !has_many(); ++row) {
    if (codes_[row] != Dictionary::absent) continue;
    check_text(cells[row], column);
    add(cell_text(cells[row], scratch), values[row]);
  }
}

void LabelProfile::add(std::string_view spelling, double value) {
  if (spellings_.add(spelling) == values_.size()) values_.push_back(value);
}

void LabelProfile::merge(const LabelProfile& other) {
  rows_ += other.rows_;
  text_rows_ += other.text_rows_;
  for (uint32_t code = 0; code < other.values_.size(); ++code) {
    add(other.spellings_[code], other.values_[code]);
  }
}

void LabelProfile::save(ByteWriter& out) const {
  out.put(rows_);
  out.put(text_rows_);
  out.put_names(spellings_.names());
  for (const double value : values_) out.put(value);
}

void LabelProfile::merge(ByteReader& saved) {
  rows_ += saved.get<uint64_t>();
  text_rows_ += saved.get<uint64_t>();
  for (const std::string& spelling : saved.get_names()) add(spelling, saved.get<double>());
}

bool LabelProfile::has_many() const { return values_.size() > max_label_classes; }

Names LabelProfile::distinct() const {
  Names names;
  if (text_rows_ == 0) {
    for (const double value : std::set(values_.begin(), values_.end())) {
      names.push_back(fmt::format("{}", value));
    }
    return names;
  }
  std::set<std::pair<std::string, std::string_view>> sorted;
  for (uint32_t code = 0; code < values_.size(); ++code) {
    sorted.emplace(folded_name(spellings_[code]), spellings_[code]);
  }
  for (const auto& [folded, spelling] : sorted) names.emplace_back(spelling);
  return names;
}

bool LabelProfile::are_whole_numbers() const {
  return std::ranges::all_of(values_, [](double value) { return value == std::floor(value); });
}

std::optional<ObjectiveKind> objective_from_keys(const Parameters& parameters, const Roles& roles) {
  if (parameters.task.objective.given()) return *parameters.task.objective;
  if (!roles.group.empty()) return ObjectiveKind::lambdarank;
  if (!roles.event.empty()) return ObjectiveKind::cox;
  if (!roles.exposure.empty()) return ObjectiveKind::poisson;
  return std::nullopt;
}

bool text_is_stray(const LabelProfile& labels, std::optional<ObjectiveKind> objective) {
  if (labels.text_rows() == 0 || objective) return false;
  const size_t values = labels.has_many() ? max_label_classes : labels.distinct().size();
  const uint64_t numbers = labels.rows() - labels.text_rows();
  return (values > 2 && is_nearly_all(numbers, labels.rows())) ||
         (values > few_values && numbers > labels.text_rows());
}

Task resolve_task(const LabelProfile& labels, std::optional<ObjectiveKind> objective,
                  const Setting<std::string>& positive, const std::string& where) {
  const size_t values = labels.has_many() ? max_label_classes + 1 : labels.distinct().size();
  const bool is_text = labels.text_rows() != 0;
  if (values == 1) {
    log::warning("{}: every label is {}, so the model will be constant", where,
                 shown(labels.distinct().front()));
  }
  Task task;
  if (objective) {
    task.objective = *objective;
  } else if (values == 2 || (values == 1 && (is_text || positive.given()))) {
    task.objective = ObjectiveKind::binary;
  } else if (is_text) {
    task.objective = ObjectiveKind::multiclass;
    check_guess_of_classes(labels, where);
  } else if (values > 2 && values <= few_values && labels.are_whole_numbers()) {
    log::info(
        "{}: the label is one of {} whole numbers; if they are classes, use "
        "--objective multiclass",
        where, values);
  }

  if (traits_of(task.objective).has_classes()) {
    task.classes = resolve_classes(labels, task.objective, positive, where);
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
