#include "read/infer/table_profile.hpp"

#include <algorithm>
#include <optional>

#include "read/cells/plain_decimals.hpp"
#include "runtime/parallel.hpp"
#include "text/amounts.hpp"

namespace boostbin {
namespace {

constexpr size_t role_count = sizeof(Roles) / sizeof(std::string);

template <typename T>
void merge_pairwise(std::vector<T>& into, const std::vector<T>& from) {
  for (size_t index = 0; index < into.size(); ++index) into[index].merge(from[index]);
}

}  // namespace

void TableProfile::FileProfile::merge(const FileProfile& other) {
  unit.merge(other.unit);
  sums.merge(other.sums);
}

TableProfile::TableProfile(std::span<const Source> sources, std::span<const ColumnPlan> plans,
                           const Schema& schema, uint32_t rows_before)
    : sources_(sources), plans_(plans), schema_(schema), sample_(plans.size(), rows_before) {
  size_t numeric = 0;
  size_t textual = 0;
  bool has_units = schema.units != Roles();
  for (const ColumnPlan& plan : plans) {
    if (plan.may_number_rows && plan.type == ColumnType::number && plan.notation.unit.empty()) {
      watched_.push_back(slots_.size());
      hints_.push_back(hint_of_name(plan.name));
    }
    slots_.push_back(plan.type == ColumnType::category ? textual++ : numeric++);
    has_units = has_units || !plan.notation.unit.empty();
    seeks_totals_ = seeks_totals_ || !plan.word_for_total.empty();
  }
  const size_t files = has_units || seeks_totals_ ? sources.size() : 0;
  steps_.resize(watched_.size());
  workers_.assign(worker_count(),
                  {.numbers = std::vector<NumberCounts>(numeric),
                   .texts = std::vector<TextCounts>(textual),
                   .clues = std::vector<NumberClues>(sources.size()),
                   .files = std::vector<FileProfile>(files * (plans.size() + role_count)),
                   .distinct = std::vector<DistinctSketch>(watched_.size()),
                   .values = std::vector<std::vector<double>>(numeric)});
}

void TableProfile::parse(size_t index, Rows& rows, const Source& source, RowBlock& block) {
  Worker& worker = workers_[index];
  worker.steps.clear();
  block.values.resize(worker.numbers.size() * block.rows);
  if (block.rows == 0) return;
  worker.total_rows.assign(seeks_totals_ ? block.rows : 0, 0);
  for (size_t column = 0; column < plans_.size() && seeks_totals_; ++column) {
    const std::string_view word = plans_[column].word_for_total;
    if (!word.empty()) mark_rows(rows.column(source.features[column]), word, worker.total_rows);
  }
  for (size_t column = 0; column < plans_.size(); ++column) {
    const Cells cells = rows.feature(source.features[column], plans_[column].type);
    if (plans_[column].type == ColumnType::category) {
      worker.texts[slots_[column]].count(cells, plans_[column].name,
                                         source.cells.for_column(cells.is_typed));
    } else {
      read_numbers(worker, column, cells, source, block);
    }
  }
  if (!worker.files.empty()) read_roles(worker, rows, source);
}

void TableProfile::read_numbers(Worker& worker, size_t column, const Cells& cells,
                                const Source& source, RowBlock& block) const {
  const CellReader& reader = source.cells;
  const ColumnPlan& plan = plans_[column];
  CellNotation notation = plan.notation;
  notation.has_bounds = true;
  std::vector<double>& values = worker.values[slots_[column]];
  const CellReader::Tally tally = reader.read(cells, plan.type, values, notation);
  if (tally.strays != 0 && plan.is_final) {
    throw reader.stray_error(tally.first_stray, plan.name, plan.type,
                             plan.given ? "" : "list the column in --categorical", notation);
  }
  worker.clues[&source - sources_.data()].merge(tally.clues);
  worker.numbers[slots_[column]].merge({.missing_count = tally.missing_count,
                                        .strays = tally.strays,
                                        .has_unclear = tally.clues.has_unclear(),
                                        .has_bounds = tally.bounds != 0});
  float* const rounded = block.values.data() + (size_t{slots_[column]} * block.rows);
  round_to_floats(values, rounded);
  if (plan.type == ColumnType::number)
    profile_file(worker, column, source, values, notation, tally);
  const size_t watch = worker.steps.size();
  if (watch == watched_.size() || watched_[watch] != column) return;
  worker.steps.emplace_back(values, sources_.size() - 1);
  if (hints_[watch] == NameHint::identifier) worker.distinct[watch].see(values);
}

void TableProfile::read_roles(Worker& worker, const Rows& rows, const Source& source) const {
  size_t column = first_role();
  for_each_role(
      [&](std::string_view /*key*/, const std::optional<Cells>& cells, const std::string& unit) {
        if (cells && (seeks_totals_ || !unit.empty())) {
          const CellNotation notation{.unit = unit};
          const auto tally =
              source.cells.read(*cells, ColumnType::number, worker.role_values, notation);
          profile_file(worker, column, source, worker.role_values, notation, tally);
        }
        ++column;
      },
      rows.roles(), schema_.units);
}

void TableProfile::profile_file(Worker& worker, size_t column, const Source& source,
                                std::span<const double> values, const CellNotation& notation,
                                const CellReader::Tally& tally) const {
  if (worker.files.empty()) return;
  FileProfile& file = worker.files[file_index(source, column)];
  if (!notation.unit.empty() && !is_currency(notation.unit)) file.unit.see(values, tally);
  if (seeks_totals_) file.sums.see(values, worker.total_rows);
}

void TableProfile::number(size_t worker, const RowBlock& block) {
  const std::vector<uint32_t> chosen = sample_.chosen_rows(block.first_row, block.rows);
  for (uint32_t slot = 0; slot < workers_[worker].values.size() && !chosen.empty(); ++slot) {
    std::vector<double>& sampled = sample_[slot];
    for (const uint32_t row : chosen) sampled.push_back(workers_[worker].values[slot][row]);
  }
  if (!workers_[worker].steps.empty()) merge_pairwise(steps_, workers_[worker].steps);
}

void TableProfile::merge(Cluster& cluster) {
  Worker& total = workers_.front();
  for (; workers_.size() > 1; workers_.pop_back()) {
    const Worker& worker = workers_.back();
    parallel_for(worker.texts.size(),
                 [&](size_t slot) { total.texts[slot].merge(worker.texts[slot]); });
    merge_pairwise(total.numbers, worker.numbers);
    merge_pairwise(total.clues, worker.clues);
    merge_pairwise(total.files, worker.files);
    merge_pairwise(total.distinct, worker.distinct);
  }
  cluster.merge_each(total.numbers);
  cluster.merge_each(total.clues);
  cluster.merge_each(total.files);
  cluster.merge_each(steps_);
  for (TextCounts& texts : total.texts) cluster.merge_saved(texts);
  for (size_t watch = 0; watch < watched_.size(); ++watch) {
    if (hints_[watch] == NameHint::identifier) cluster.merge_saved(total.distinct[watch]);
  }
  sample_.merge(cluster);
}

bool TableProfile::numbers_the_rows(size_t column, uint32_t rows) const {
  const size_t watch = std::ranges::lower_bound(watched_, column) - watched_.begin();
  if (watch == watched_.size() || watched_[watch] != column) return false;
  const bool counts = steps_[watch].count_rows(sources_.size());
  switch (hints_[watch]) {
    case NameHint::none:
      return counts && !steps_[watch].may_be_times() && !steps_[watch].may_be_measures();
    case NameHint::identifier:
      return counts || workers_[0].distinct[watch].could_number(rows);
    case NameHint::time:
      break;
  }
  return false;
}

size_t TableProfile::file_index(const Source& source, size_t column) const {
  return ((&source - sources_.data()) * (plans_.size() + role_count)) + column;
}

const Source* TableProfile::find_source(size_t column, bool (*holds)(const FileProfile&)) const {
  const std::vector<FileProfile>& files = workers_[0].files;
  for (const Source& source : sources_) {
    if (!files.empty() && holds(files[file_index(source, column)])) return &source;
  }
  return nullptr;
}

const Source* TableProfile::source_mixing_units(size_t column) const {
  return find_source(column, [](const FileProfile& file) { return file.unit.is_mixed(); });
}

const Source* TableProfile::source_with_total(size_t column) const {
  return find_source(column, [](const FileProfile& file) { return file.sums.add_up(); });
}

}  // namespace boostbin
