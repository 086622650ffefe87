#include "read/cells/target_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/portable_math.hpp"
#include "runtime/log.hpp"
#include "text/amounts.hpp"
#include "text/counted.hpp"
#include "text/limits.hpp"
#include "text/missing_words.hpp"

namespace boostbin {
namespace {

constexpr std::string_view ordinary_number = "a finite number no larger than 1e30";

bool is_ordinary(double value) { return std::abs(value) <= max_target_size; }

std::optional<uint8_t> event_word(std::string_view text) {
  const std::string word = folded_name(text);
  if (word == "true" || word == "yes") return 1;
  return word == "false" || word == "no" ? std::optional<uint8_t>(0) : std::nullopt;
}

}  // namespace

void DroppedRows::report() const {
  if (bad != 0) log::warning("skipped {}", counted(bad, "bad row"));
  if (weightless != 0) log::info("left out {} of weight 0", counted(weightless, "row"));
}

struct TargetReader::Role {
  std::string_view key;
  std::string_view column;
  const Cells& cells;
  CellNotation notation;
};

std::span<const uint8_t> TargetReader::read(const RoleCells& cells, size_t rows,
                                            const CellReader& reader, const TargetRules& rules,
                                            Targets& targets, DroppedRows& dropped) {
  reader_ = &reader;
  rules_ = &rules;
  dropped_ = {};
  flags_.assign(rows, 0);
  const Roles& names = rules.roles;
  const Roles& units = rules.units;
  // Weights come first, since nothing else about a row of weight 0 matters.
  if (!names.weight.empty()) targets.weights.assign(rows, 1);
  if (cells.weight)
    read_weights({"weight", names.weight, *cells.weight, {units.weight}}, targets.weights);
  if (cells.label) {
    const Role label{"label",
                     names.label.empty() ? "label" : std::string_view(names.label),
                     *cells.label,
                     {units.label}};
    rules.classes != nullptr ? read_classes(label, targets.labels)
                             : read_labels(label, targets.labels);
  }
  if (cells.offset || cells.exposure) targets.offsets.assign(rows, 0);
  if (cells.offset)
    add_offsets({"offset", names.offset, *cells.offset, {units.offset}}, false, targets.offsets);
  if (cells.exposure) {
    add_offsets({"exposure", names.exposure, *cells.exposure, {units.exposure}}, true,
                targets.offsets);
  }
  if (cells.event) read_events({"event", names.event, *cells.event}, targets.events);
  if (cells.group) check_groups({"group", names.group, *cells.group});

  if (dropped_.bad + dropped_.weightless == 0) return {};
  dropped.add(dropped_);
  remove_flagged(targets.weights, flags_);
  remove_flagged(targets.labels, flags_);
  remove_flagged(targets.offsets, flags_);
  remove_flagged(targets.events, flags_);
  return flags_;
}

void TargetReader::read_numbers(const Role& role) {
  reader_->read(role.cells, ColumnType::number, numbers_, role.notation);
}

bool TargetReader::is_missing(const Role& role, std::string_view text) const {
  return text.empty() || reader_->for_column(role.cells.is_typed).is_missing(text);
}

void TargetReader::reject(const Role& role, size_t row, std::string_view need) {
  if (flags_[row] != 0) return;
  if (rules_->bad_rows == BadRows::skip) {
    flags_[row] = 1;
    ++dropped_.bad;
    return;
  }
  const std::string_view cell = role.cells[row];
  const std::string text(cell_text(cell, scratch_));
  const std::string_view skipping =
      rules_->labelled ? ", or skip such rows with --bad-rows skip" : "";
  if (is_missing(role, text)) {
    fail_cell(cell, role.column, fmt::format("the {} is missing", role.key),
              fmt::format("fill it in{}", skipping));
  }
  const std::optional<Amount> amount = split_amount(text);
  if (amount && !amount->unit.empty() && !role.notation.unit.empty() &&
      amount->unit != role.notation.unit) {
    throw reader_->stray_error(cell, role.column, ColumnType::number, {}, role.notation);
  }
  const bool has_other_marks = !role.cells.is_typed && amount && !amount->value(reader_->style()) &&
                               amount->clue() != NumberClue::not_a_number;
  fail_cell(
      cell, role.column, fmt::format("the {} is {}, but must be {}", role.key, shown(text), need),
      has_other_marks ? "correct the cell, or give the file's marks as --decimal and --thousands"
                      : fmt::format("correct the cell{}", skipping));
}

void TargetReader::read_weights(const Role& role, RowVector<float>& weights) {
  read_numbers(role);
  constexpr double least = 1e-37;
  for (size_t row = 0; row < numbers_.size(); ++row) {
    const double weight = numbers_[row];
    if (weight == 0) {
      flags_[row] = 1;
      ++dropped_.weightless;
    } else if (weight >= least && is_ordinary(weight)) {
      weights[row] = static_cast<float>(weight);
    } else {
      reject(role, row, "0, or a number from 1e-37 to 1e30");
    }
  }
}

void TargetReader::read_labels(const Role& role, RowVector<double>& labels) {
  read_numbers(role);
  labels.resize(numbers_.size());
  const LabelFloor floor = traits_of(rules_->objective).label_floor;
  for (size_t row = 0; row < labels.size(); ++row) {
    const double label = labels[row] = numbers_[row] + 0.0;  // No -0.
    if (std::isnan(label) && rules_->label_may_be_text) {
      const std::string_view text = cell_text(role.cells[row], scratch_);
      const bool may_be_code =
          rules_->label_may_be_code && std::ranges::count(missing_codes, text) != 0;
      if (!may_be_code && is_missing(role, text)) reject(role, row, {});
    } else if (!is_ordinary(label)) {
      reject(role, row, std::isnan(label) ? "a number" : ordinary_number);
    } else if ((floor == LabelFloor::zero && label < 0) ||
               (floor == LabelFloor::above_zero && label <= 0)) {
      reject(role, row,
             fmt::format("{} for the objective {}",
                         floor == LabelFloor::zero ? "0 or more" : "above 0",
                         name_of(rules_->objective)));
    }
  }
}

void TargetReader::read_classes(const Role& role, RowVector<double>& labels) {
  rules_->classes->by_name().find_exact(role.cells, codes_);
  labels.assign(codes_.begin(), codes_.end());
  for (size_t row = 0; row < labels.size(); ++row) {
    if (codes_[row] != Dictionary::absent || flags_[row] != 0) continue;
    const std::string_view text = cell_text(role.cells[row], scratch_);
    const CellReader& reader = reader_->for_column(role.cells.is_typed);
    const double number = reader.value(text, ColumnType::number).value_or(missing_value);
    if (const auto index = rules_->classes->find(text, number)) {
      labels[row] = static_cast<double>(*index);
    } else if (is_missing(role, text) || std::abs(number) > max_target_size) {
      reject(role, row, ordinary_number);
    } else {
      // This is never skipped, since another spelling of a class would empty the whole file.
      fail_cell(role.cells[row], role.column,
                fmt::format("the label {} is not one of the model's classes: {}", shown(text),
                            list_names(rules_->classes->classes())),
                "spell the labels as they were in training");
    }
  }
}

void TargetReader::add_offsets(const Role& role, bool is_exposure, RowVector<double>& offsets) {
  read_numbers(role);
  for (size_t row = 0; row < numbers_.size(); ++row) {
    const double value = numbers_[row];
    if (!is_ordinary(value)) {
      reject(role, row, ordinary_number);
    } else if (is_exposure && value < 1 / max_target_size) {
      reject(role, row, "above 0");
    } else {
      offsets[row] += is_exposure ? portable_log(value) : value;
    }
  }
}

void TargetReader::read_events(const Role& role, RowVector<uint8_t>& events) {
  read_numbers(role);
  events.resize(numbers_.size());
  for (size_t row = 0; row < numbers_.size(); ++row) {
    if (numbers_[row] == 0 || numbers_[row] == 1) {
      events[row] = static_cast<uint8_t>(numbers_[row]);
    } else if (const auto event = event_word(cell_text(role.cells[row], scratch_))) {
      events[row] = *event;
    } else {
      reject(role, row, "1 or 0");
    }
  }
}

void TargetReader::check_groups(const Role& role) {
  for (size_t row = 0; row < role.cells.size(); ++row) {
    const std::string_view text = cell_text(role.cells[row], scratch_);
    if (is_missing(role, text)) reject(role, row, {});
  }
}

void GroupNames::add(const Cells& cells, RowVector<uint32_t>& groups) {
  std::string scratch;
  for (size_t row = 0; row < cells.size(); ++row) {
    groups.push_back(names_.add(cell_text(cells[row], scratch)));
  }
}

void GroupNames::resolve(Cluster& cluster) {
  cluster.merge({.save = [&](ByteWriter& out) { out.put_names(names_.names()); },
                 .merge =
                     [&](ByteReader& in) {
                       for (const std::string& name : in.get_names()) names_.add(name);
                     },
                 .clear = [&] { names_ = {}; }});
  ranks_.resize(names_.size());
  uint32_t rank = 0;
  for (const uint32_t code : names_.sorted_codes()) ranks_[code] = rank++;
}

bool GroupNames::find(const Cells& cells, RowVector<uint32_t>& groups) const {
  std::string scratch;
  groups.resize(cells.size());
  for (size_t row = 0; row < cells.size(); ++row) {
    const uint32_t code = names_.find(cell_text(cells[row], scratch));
    if (code == Dictionary::absent) return false;
    groups[row] = ranks_[code];
  }
  return true;
}

}  // namespace boostbin
