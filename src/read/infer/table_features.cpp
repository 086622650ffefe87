// A table's features. Each pass confirms or revises their plans: numbers or dates with strays are
// counted as texts, and the texts then decide for good.

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include <map>

#include "boostbin/error.hpp"
#include "config/derive.hpp"
#include "read/cells/number_style.hpp"
#include "read/infer/categories.hpp"
#include "read/infer/column_type.hpp"
#include "read/infer/derived_columns.hpp"
#include "read/infer/free_text.hpp"
#include "read/infer/inference.hpp"
#include "read/infer/table_profile.hpp"
#include "runtime/log.hpp"
#include "text/limits.hpp"

namespace boostbin {
namespace {

void log_notation(const Column& column) {
  const CellNotation& notation = column.notation;
  if (!notation.unit.empty()) {
    log::info("column {}: numbers in {}", shown(column.name), shown(notation.unit));
  }
  if (!notation.date_format.empty()) {
    log::info("column {}: dates as {}", shown(column.name), shown(notation.date_format));
  }
  if (notation.has_bounds) {
    log::info("column {}: a bound counts as just beyond its number", shown(column.name));
  }
}

class TableSurvey final : public FeatureSurvey {
 public:
  TableSurvey(std::span<Source> sources, const Parameters& parameters, Schema& schema)
      : sources_(sources),
        parameters_(parameters),
        derive_(derive_of(parameters)),
        schema_(schema),
        plans_(plan_columns(sources, parameters, schema)) {}

  void begin_pass(uint32_t rows_before) override {
    profile_.emplace(sources_, plans_, schema_, rows_before);
  }

  void parse(size_t worker, Rows& rows, const Source& source, RowBlock& block) override {
    profile_->parse(worker, rows, source, block);
  }

  void number(size_t worker, const Source& /*source*/, RowBlock& block) override {
    profile_->number(worker, block);
  }

  void end_pass(Cluster& cluster) override { profile_->merge(cluster); }

  bool revise() override {
    if (revise_decimal_mark()) return true;
    bool revised = false;
    for (size_t column = 0; column < plans_.size(); ++column) {
      revised |= plans_[column].type == ColumnType::category ? revise_texts(column)
                                                             : revise_numbers(column);
    }
    return revised;
  }

  uint64_t finish(Survey& survey) override {
    check_files();
    find_free_text();
    DerivedColumns derived;
    uint64_t all_missing = 0;
    const std::vector<size_t> kept = kept_columns(survey.rows);
    for (const size_t index : kept) {
      const ColumnPlan& plan = plans_[index];
      Column& column =
          survey.schema.columns.emplace_back(Column{.name = plan.name, .type = plan.type});
      Survey::ColumnFacts& facts = survey.columns.emplace_back();
      const uint32_t place = survey.columns.size() - 1;
      if (const auto terms = terms_.find(index); terms != terms_.end()) {
        derived.add_words(place, terms->second.vocabulary(max_vocabulary / terms_.size()));
        take_text(index, terms->second, column, facts);
        survey.is_observed = false;
      } else if (plan.type == ColumnType::category) {
        take_categories(index, column, facts);
      } else {
        facts.observed_as = profile_->slot(index);
        column.notation = plan.notation;
        column.notation.has_bounds = profile_->numbers(index).has_bounds;
        log_notation(column);
        const std::vector<double> sorted = profile_->take_sorted(index);
        column.edges = edges_beyond_float32(sorted, *parameters_.tree.max_bins);
        survey.is_observed &= column.edges.empty();
        if (plan.type == ColumnType::date && derives_from_dates(plan))
          derived.add_dates(place, sorted);
      }
      column.has_missing = missing_count(index) != 0;
      all_missing += missing_count(index);
    }
    derived.append_to(survey);
    for (Source& source : sources_) {
      for (size_t index = 0; index < kept.size(); ++index) {
        source.features[index] = source.features[kept[index]];
      }
      source.features.resize(kept.size());
    }
    return all_missing;
  }

 private:
  uint64_t missing_count(size_t column) {
    return plans_[column].type == ColumnType::category ? profile_->texts(column).missing_count()
                                                       : profile_->numbers(column).missing_count;
  }

  [[nodiscard]] std::string place(size_t column) const {
    return fmt::format("{}: column {}", sources_.front().name(), shown(plans_[column].name));
  }

  /// A sample of whole numbers says nothing of the decimal mark, but a later row may.
  bool revise_decimal_mark() {
    bool revised = false;
    for (size_t index = 0; index < sources_.size(); ++index) {
      Source& source = sources_[index];
      const auto style =
          style_shown_by(profile_->clues(index), source.layout.chunking.syntax.delimiter);
      if (!style) continue;
      source.cells = CellReader(schema_, *style);
      revised = true;
    }
    return revised;
  }

  bool revise_texts(size_t column) {
    ColumnPlan& plan = plans_[column];
    if (plan.is_final) return false;
    const TextCounts& texts = profile_->texts(column);
    Typing typing = infer_type(
        texts, sources_.front().cells,
        {.is_numeric = plan.given, .may_omit_unit = sources_.size() > 1 && !plan.mixes_units});
    if (!typing.doubt.empty()) {
      throw DataError(fmt::format("{}: {}", place(column), typing.doubt), typing.remedy);
    }
    plan.type = typing.type;
    plan.notation = std::move(typing.notation);
    plan.remark = std::move(typing.remark);
    if (plan.type != ColumnType::category) {
      plan.is_final = true;
      return true;
    }
    // Rows that turn out to be bad may yet be dropped, so this is not final.
    if (!plan.word_for_total.empty()) return false;
    plan.word_for_total = word_for_total(texts, sources_.size()).value_or("");
    return !plan.word_for_total.empty();
  }

  bool revise_numbers(size_t column) {
    ColumnPlan& plan = plans_[column];
    const NumberCounts& counts = profile_->numbers(column);
    const bool mixes_units = profile_->source_mixing_units(column) != nullptr;
    if (counts.strays == 0 && !mixes_units) {
      if (plan.is_final || plan.given || !profile_->may_join_numbers(column)) return false;
      // Only the texts can show whether they are different numbers.
      plan.type = ColumnType::category;
      return true;
    }
    // Once the type is final, the next pass stops at the first stray and shows it.
    plan.is_final = counts.has_unclear || (mixes_units && plan.mixes_units);
    plan.mixes_units = plan.mixes_units || mixes_units;
    if (!counts.has_unclear) plan.notation = {};
    if (!plan.is_final) plan.type = ColumnType::category;
    return true;
  }

  void check_files() const {
    const auto check = [&](size_t column, const std::string& name) {
      if (const Source* const source = profile_->source_mixing_units(column)) {
        throw DataError(fmt::format("{}: column {}: some numbers have a unit and others have none",
                                    source->name(), shown(name)),
                        "write them all with the unit, or all without");
      }
      const Source* const source = profile_->source_with_total(column);
      if (source == nullptr) return;
      const ColumnPlan& marked = *std::ranges::find_if(
          plans_, [](const ColumnPlan& plan) { return !plan.word_for_total.empty(); });
      throw DataError(
          fmt::format("{}: column {}: a row says {}, and its {} is the sum of the others",
                      source->name(), shown(marked.name), shown(marked.word_for_total),
                      shown(name)),
          "remove the row of totals");
    };
    size_t role = profile_->first_role();
    for_each_role([&](std::string_view /*key*/, const std::string& name) { check(role++, name); },
                  schema_.roles);
    for (size_t column = 0; column < plans_.size(); ++column) check(column, plans_[column].name);
  }

  /// All but the identifiers.
  std::vector<size_t> kept_columns(uint32_t rows) {
    std::vector<size_t> kept;
    std::vector<size_t> row_numbers;
    for (size_t column = 0; column < plans_.size(); ++column) {
      const ColumnPlan& plan = plans_[column];
      // A trailing separator on every line makes an empty column without a name.
      if (plan.unnamed && !plan.given && missing_count(column) == rows) continue;
      if (!terms_.contains(column) && is_distinct_text(column, rows)) {
        log::warning(
            "column {} is nearly all distinct text, so it is left out as an identifier; to use "
            "it, list it in --categorical or --text",
            shown(plan.name));
      } else {
        (profile_->numbers_the_rows(column, rows) ? row_numbers : kept).push_back(column);
      }
    }
    // With nothing else to learn from, a count must be what the user means to learn from.
    if (kept.empty()) return row_numbers;
    for (const size_t column : row_numbers) {
      log::warning(
          "column {} numbers the rows, so it is left out as an identifier; to use it, list it in "
          "--numeric",
          shown(plans_[column].name));
    }
    return kept;
  }

  bool is_distinct_text(size_t column, uint32_t rows) {
    if (plans_[column].given || plans_[column].type != ColumnType::category) return false;
    const TextCounts& counts = profile_->texts(column);
    // After an overflow, the fraction among the texts still kept stands for that of the whole.
    return rows - counts.missing_count() >= identifier_rows &&
           counts.texts().size() * 100 > counts.kept_rows() * 95;
  }

  /// A cycle would break a monotone constraint.
  [[nodiscard]] bool derives_from_dates(const ColumnPlan& plan) const {
    return derive_.calendar &&
           std::ranges::none_of(*parameters_.tree.monotone, [&](const auto& rule) {
             return rule.second != 0 && folded_name(rule.first) == folded_name(plan.name);
           });
  }

  void find_free_text() {
    for (size_t column = 0; column < plans_.size(); ++column) {
      const ColumnPlan& plan = plans_[column];
      const bool is_open =
          derive_.words && !plan.given && plan.type == ColumnType::category && plan.remark.empty();
      if (!plan.is_text && !(is_open && has_phrases(profile_->texts(column)))) continue;
      TermCounts terms(profile_->texts(column));
      if (plan.is_text || terms.is_free_text()) terms_.emplace(column, std::move(terms));
    }
  }

  void take_text(size_t index, const TermCounts& terms, Column& column,
                 Survey::ColumnFacts& facts) {
    if (!terms.is_category()) {
      column.type = ColumnType::text;
      return;
    }
    const CountedCategories all = list_categories(profile_->texts(index));
    for (size_t category = 0; category < all.names.size(); ++category) {
      if (all.rows[category] < least_word_rows) continue;
      column.categories.push_back(all.names[category]);
      facts.category_rows.push_back(all.rows[category]);
    }
    if (column.categories.empty()) column.type = ColumnType::text;
  }

  void take_categories(size_t index, Column& column, Survey::ColumnFacts& facts) {
    const ColumnPlan& plan = plans_[index];
    TextCounts& counts = profile_->texts(index);
    if (has_usual_missing_words(schema_)) counts.restore_codes();
    if (counts.overflowed()) {
      throw DataError(
          fmt::format("{}: its categories are past the limit of {}, or of {} MiB in all",
                      place(index), max_column_categories, max_column_category_bytes >> 20),
          "list the column in --ignore, or merge its rare values");
    }
    CountedCategories categories = list_categories(counts);
    if (!plan.remark.empty()) {
      log::warning("column {} {}; correct the cells, or confirm with --categorical",
                   shown(plan.name), plan.remark);
    } else if (!plan.given && !categories.near_twins.empty()) {
      log::warning(
          "column {}: {} and {} are nearly the same, but are two categories; "
          "spell them alike, or confirm with --categorical",
          shown(plan.name), shown(categories.near_twins[0]), shown(categories.near_twins[1]));
    }
    column.categories = std::move(categories.names);
    facts.category_rows = std::move(categories.rows);
  }

  std::span<Source> sources_;
  const Parameters& parameters_;
  Derive derive_;
  const Schema& schema_;
  std::vector<ColumnPlan> plans_;
  std::optional<TableProfile> profile_;
  /// For the columns of free text.
  std::map<size_t, TermCounts> terms_;
};

}  // namespace

std::unique_ptr<FeatureSurvey> table_survey(std::span<Source> sources, const Parameters& parameters,
                                            Schema& schema) {
  return std::make_unique<TableSurvey>(sources, parameters, schema);
}

}  // namespace boostbin
