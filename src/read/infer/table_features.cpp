// A table's features, and the rules that take their types from the whole table.

#include <fmt/core.h>

#include <algorithm>

#include "boostbin/error.hpp"
#include "read/cells/number_style.hpp"
#include "read/cells/plain_decimals.hpp"
#include "read/infer/categories.hpp"
#include "read/infer/inference.hpp"
#include "runtime/log.hpp"
#include "runtime/parallel.hpp"
#include "text/limits.hpp"

namespace boostbin {
namespace {

/// In fewer rows, a real feature may look like an identifier.
constexpr uint32_t identifier_rows = 50;

class TableSurvey final : public FeatureSurvey {
 public:
  TableSurvey(std::span<Source> sources, const Parameters& parameters, Schema& schema)
      : sources_(sources), schema_(schema), plans_(plan_columns(sources, parameters, schema)) {}

  void begin_pass(uint32_t rows_before) override {
    rows_before_ = rows_before;
    // A column's slot is its place among those of its kind, numbers and dates being one.
    size_t numeric = 0;
    size_t textual = 0;
    slots_.clear();
    for (const ColumnPlan& plan : plans_) {
      slots_.push_back(plan.type == ColumnType::category ? textual++ : numeric++);
    }
    workers_.assign(worker_count(), {.numbers = std::vector<NumberCounts>(numeric),
                                     .texts = std::vector<TextCounts>(textual),
                                     .clues = std::vector<NumberClues>(sources_.size())});
  }

  void parse(size_t index, Rows& rows, const Source& source, RowBlock& block) override {
    Worker& worker = workers_[index];
    worker.first_column.clear();
    block.values.resize(worker.numbers.size() * block.rows);
    for (size_t column = 0; column < plans_.size() && block.rows != 0; ++column) {
      const Cells cells = rows.feature(source.features[column], plans_[column].type);
      if (plans_[column].type == ColumnType::category) {
        worker.texts[slots_[column]].count(cells, plans_[column].name,
                                           source.cells.for_column(cells.is_typed));
      } else {
        read_numbers(worker, column, cells, source, block);
      }
    }
  }

  void number(size_t index, const Source& /*source*/, RowBlock& block) override {
    workers_[index].counting.see(workers_[index].first_column, rows_before_ + block.first_row);
  }

  void end_pass(Cluster& cluster) override {
    merge_workers();
    cluster.merge_each(total().numbers);
    cluster.merge_each(total().clues);
    for (TextCounts& texts : total().texts) cluster.merge_saved(texts);
    for (const CountingCheck& check : cluster.allgather_one(total().counting))
      total().counting.merge(check);
    cluster.merge_saved(total().large);
  }

  bool revise(uint32_t rows) override {
    if (revise_decimal_mark()) return true;
    bool revised = false;
    for (size_t column = 0; column < plans_.size(); ++column) revised |= revise_type(column, rows);
    return revised;
  }

  uint64_t finish(Survey& survey) override {
    uint64_t all_missing = 0;
    std::vector<size_t> kept;
    for (size_t index = 0; index < plans_.size(); ++index) {
      const ColumnPlan& plan = plans_[index];
      const bool is_text = plan.type == ColumnType::category;
      const uint64_t missing_count = is_text ? total().texts[slots_[index]].missing_count()
                                             : total().numbers[slots_[index]].missing_count;
      // A trailing separator on every line makes an empty column without a name.
      if (plan.unnamed && !plan.given && missing_count == survey.rows) continue;
      Column column{.name = plan.name, .type = plan.type, .has_missing = missing_count != 0};
      Survey::ColumnFacts facts{.observed_as = is_text ? 0 : slots_[index]};
      if (is_text ? !take_categories(index, survey.rows - missing_count, column, facts)
                  : is_row_number(plan, survey.rows)) {
        continue;
      }
      all_missing += missing_count;
      kept.push_back(index);
      survey.schema.columns.push_back(std::move(column));
      survey.columns.push_back(std::move(facts));
    }
    for (const auto& collapse : total().large.collapses()) {
      if (std::ranges::binary_search(kept, collapse.column)) {
        warn_of_collapse(collapse, plans_[collapse.column].name);
      }
    }
    for (Source& source : sources_) {
      for (size_t index = 0; index < kept.size(); ++index) {
        source.features[index] = source.features[kept[index]];
      }
      source.features.resize(kept.size());
    }
    return all_missing;
  }

 private:
  struct Worker {
    std::vector<NumberCounts> numbers;
    std::vector<TextCounts> texts;
    /// For each source.
    std::vector<NumberClues> clues;
    CountingCheck counting;
    LargeNumbers large;
    std::vector<double> values;
    std::vector<double> first_column;
  };

  /// After a pass, the first worker holds the counts of all.
  Worker& total() { return workers_.front(); }
  [[nodiscard]] const CellReader& reader() const { return sources_.front().cells; }

  void read_numbers(Worker& worker, size_t column, const Cells& cells, const Source& source,
                    RowBlock& block) const {
    const CellReader& reader = source.cells;
    const ColumnPlan& plan = plans_[column];
    const CellReader::Tally tally = reader.read(cells, plan.type, worker.values);
    if (tally.strays != 0 && plan.is_final) {
      throw reader.stray_error(tally.first_stray, plan.name, plan.type,
                               plan.given ? "" : "list the column in --categorical");
    }
    worker.clues[&source - sources_.data()].merge(tally.clues);
    worker.numbers[slots_[column]].merge({.missing_count = tally.missing_count,
                                          .strays = tally.strays,
                                          .has_unclear = tally.clues.has_unclear()});
    float* const rounded = block.values.data() + (size_t{slots_[column]} * block.rows);
    if (round_to_floats(worker.values, rounded) && worker.large.watches(column)) {
      for (const double value : worker.values) worker.large.see(column, value);
    }
    if (plan.is_first) worker.first_column = worker.values;
  }

  void merge_workers() {
    for (; workers_.size() > 1; workers_.pop_back()) {
      const Worker& worker = workers_.back();
      for (size_t slot = 0; slot < worker.numbers.size(); ++slot) {
        total().numbers[slot].merge(worker.numbers[slot]);
      }
      parallel_for(worker.texts.size(),
                   [&](size_t slot) { total().texts[slot].merge(worker.texts[slot]); });
      for (size_t index = 0; index < sources_.size(); ++index) {
        total().clues[index].merge(worker.clues[index]);
      }
      total().counting.merge(worker.counting);
      total().large.merge(worker.large);
    }
  }

  /// A sample of whole numbers says nothing of the decimal mark, but a later row may.
  bool revise_decimal_mark() {
    bool revised = false;
    for (size_t index = 0; index < sources_.size(); ++index) {
      Source& source = sources_[index];
      const NumberClues clues = total().clues[index];
      const auto style = style_shown_by(clues, source.layout.chunking.syntax.delimiter);
      if (!style) continue;
      source.cells = CellReader(schema_, *style);
      revised = true;
    }
    return revised;
  }

  bool revise_type(size_t column, uint32_t rows) {
    ColumnPlan& plan = plans_[column];
    if (plan.is_final) return false;
    if (plan.type == ColumnType::category) {
      plan.type = kinds_of(total().texts[slots_[column]], reader()).type();
      plan.is_final = plan.type != ColumnType::category;
      return plan.is_final;
    }
    const NumberCounts& counts = total().numbers[slots_[column]];
    if (counts.strays == 0) return false;
    // Once the type is final, the next pass stops at the first stray and shows it.
    plan.is_final = counts.has_unclear || is_nearly_all(rows - counts.missing_count - counts.strays,
                                                        rows - counts.missing_count);
    if (!plan.is_final) plan.type = ColumnType::category;
    return true;
  }

  bool is_row_number(const ColumnPlan& plan, uint32_t rows) {
    const bool counts_up = plan.is_first && !plan.given && plan.type == ColumnType::number &&
                           rows >= identifier_rows && total().counting.counts_up();
    if (counts_up) {
      log::warning(
          "column {} counts up by one, so it is left out as an identifier; to use it, "
          "list it in --numeric",
          shown(plan.name));
    }
    return counts_up;
  }

  /// Returns false for an identifier.
  bool take_categories(size_t index, uint64_t present, Column& column, Survey::ColumnFacts& facts) {
    const TextCounts& counts = total().texts[slots_[index]];
    const CellKinds kinds = plans_[index].given ? CellKinds() : kinds_of(counts, reader());
    // After an overflow, the fraction among the texts still kept stands for that of the whole.
    const uint64_t counted = counts.overflowed() ? kinds.present : present;
    const bool is_identifier = !plans_[index].given && present >= identifier_rows &&
                               counts.texts().size() * 100 > counted * 95;
    if (counts.overflowed() && !is_identifier) {
      throw DataError(
          fmt::format("{}: column {}: its categories are past the limit of {}, or of {} MiB in all",
                      sources_.front().name(), shown(column.name), max_column_categories,
                      max_column_category_bytes >> 20),
          "list the column in --ignore, or merge its rare values");
    }
    if (!plans_[index].given) warn_of_totals(column.name, counts, sources_.size());
    if (is_identifier) {
      warn_of_identifier(column.name, counts);
      return false;
    }
    CategoryList categories = list_categories(counts);
    if (!plans_[index].given) warn_of_misreading(column.name, categories, kinds, reader());
    column.categories = std::move(categories.names);
    facts.category_rows = std::move(categories.rows);
    return true;
  }

  std::span<Source> sources_;
  const Schema& schema_;
  std::vector<ColumnPlan> plans_;
  std::vector<uint32_t> slots_;
  std::vector<Worker> workers_;
  uint32_t rows_before_ = 0;
};

}  // namespace

std::unique_ptr<FeatureSurvey> table_survey(std::span<Source> sources, const Parameters& parameters,
                                            Schema& schema) {
  return std::make_unique<TableSurvey>(sources, parameters, schema);
}

}  // namespace boostbin
