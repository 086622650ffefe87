#include "read/infer/derived_columns.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "boostbin/error.hpp"
#include "transform/calendar.hpp"
#include "transform/derived_names.hpp"

namespace boostbin {

void DerivedColumns::add_dates(uint32_t column, std::span<const double> sorted) {
  if (sorted.empty()) return;
  const bool needs_float64 = std::ranges::any_of(sorted, [](double days) {
    return rounded_milliseconds(days, false) != rounded_milliseconds(days, true);
  });
  for (size_t kind = 0; kind < derived_traits.size(); ++kind) {
    const double least_span = derived_traits[kind].least_span;
    if (least_span == 0 || sorted.back() - sorted.front() < least_span) continue;
    const Derivation part{static_cast<Derived>(kind), {column}, {}, needs_float64};
    const auto differs = [&](double days) {
      return date_feature(part, days, 0) != date_feature(part, sorted.front(), 0);
    };
    if (std::ranges::any_of(sorted, differs)) numbers_.push_back(part);
  }
  // Pairs grow as the square.
  constexpr size_t most_paired_dates = 6;
  // A time of day counts from 1970, and has no distance from a date.
  const bool is_clock = sorted.front() >= 0 && sorted.back() < 1;
  if (dates_.size() == most_paired_dates || is_clock) return;
  for (const Dates& earlier : dates_) {
    numbers_.push_back(
        {Derived::days, {earlier.column, column}, {}, needs_float64 || earlier.needs_float64});
  }
  dates_.push_back({column, needs_float64});
}

void DerivedColumns::add_words(uint32_t column, const Names& vocabulary) {
  for (const std::string& term : vocabulary) words_.push_back({Derived::word, {column}, term});
}

void DerivedColumns::append_to(Survey& survey) const {
  Schema& schema = survey.schema;
  std::set<std::string> names;
  for (const Column& column : schema.columns) names.insert(column.name);
  for (const std::vector<Derivation>* derivations : {&numbers_, &words_}) {
    for (const Derivation& derivation : *derivations) {
      Column column{.name = derived_name(schema, derivation), .derivation = derivation};
      if (!names.insert(column.name).second) continue;
      for (const uint32_t input : derivation.columns) {
        column.has_missing |= derivation.kind != Derived::word && schema.columns[input].has_missing;
      }
      schema.columns.push_back(std::move(column));
      survey.columns.emplace_back();
      survey.is_observed = false;
    }
  }
  if (schema.has_words() && schema.absent == Absent::missing) {
    throw UsageError("absent applies only to LibSVM, and this table has text", "leave absent out");
  }
}

}  // namespace boostbin
