#include "boosting/memory_budget.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "automatic/automatic.hpp"
#include "boostbin/error.hpp"
#include "config/byte_size.hpp"
#include "features/target_encoding.hpp"
#include "runtime/log.hpp"
#include "runtime/parallel.hpp"
#include "text/counted.hpp"
#include "training/defaults.hpp"

namespace boostbin {
namespace {

/// A node, and its share of the file's bytes while that is written.
constexpr size_t node_bytes = 2 * sizeof(Node);

[[noreturn]] void refuse_limit(std::string_view cause, size_t least,
                               std::string_view proviso = {}) {
  // What is measured differs a little from run to run.
  constexpr size_t megabyte = 1'000'000;
  const size_t megabytes = ((least + (least / 16)) / megabyte) + 2;
  throw ResourceError(
      fmt::format("memory_limit is too small {}", cause),
      fmt::format("{}the least that would do is --memory-limit {}MB", proviso, megabytes));
}

size_t bytes_of_trees(std::span<const Tree> trees) {
  size_t bytes = 0;
  for (const Tree& tree : trees) {
    // While the file is written, a set of categories is in memory up to three times.
    for (const Node& node : tree) bytes += node_bytes + (3 * node.categories.words().size_bytes());
  }
  return bytes;
}

/// The trees of a checkpoint, and its bytes while those are read.
size_t bytes_to_resume(const BoostingParameters& boosting) {
  constexpr size_t usual_stored_node_bytes = 24;
  std::error_code absent;
  const size_t stored = std::filesystem::file_size(*boosting.checkpoint, absent);
  return *boosting.resume && !absent ? stored / usual_stored_node_bytes * node_bytes : 0;
}

size_t outputs_of(const Model& start) {
  return start.task().kind == TaskKind::multiclass ? start.schema.classes.size() : 1;
}

// The next three are guesses. Where they fall short, `RoomToGrow` says so.

size_t likely_leaves(const Parameters& parameters, uint32_t rows) {
  const TreeParameters& tree = parameters.tree;
  if (*tree.max_leaves > 0) return std::min<size_t>(rows, *tree.max_leaves);
  const bool is_open = is_automatic(parameters.boosting) && !tree.max_depth.given();
  if (is_open && *parameters.boosting.booster == Booster::forest) return forest_leaves(rows);
  // Larger trees seldom fill up.
  constexpr int most_levels = 10;
  const bool is_shallow = !is_open && *tree.max_depth > 0 && *tree.max_depth < most_levels;
  const size_t full = size_t{1} << (is_shallow ? *tree.max_depth : most_levels);
  return std::min<size_t>(full, is_open ? 4 + static_cast<size_t>(std::sqrt(rows)) : rows);
}

/// Of `rounds`, which with early stopping is only a cap.
size_t rounds_before_stop(const BoostingParameters& boosting) {
  constexpr int usual_stop = 400;
  if (*boosting.early_stopping == 0) return *boosting.rounds;
  // `auto` allows twice the rounds that it expects.
  if (is_automatic(boosting) && !boosting.rounds.given()) return *boosting.rounds / 2;
  return std::min(*boosting.rounds, usual_stop);
}

size_t likely_rounds(const BoostingParameters& boosting, size_t leaves, const Model& start) {
  if (is_automatic(boosting) && !boosting.rounds.given()) {
    if (*boosting.booster == Booster::forest) return forest_rounds;
    return static_cast<size_t>(
        affordable_rounds(leaves, outputs_of(start), start.schema.columns.size()));
  }
  return rounds_before_stop(boosting);
}

/// The problem, the growing model, a checkpoint and the reader's index each have the names.
size_t copies_of(const Schema& schema) {
  size_t bytes = 0;
  for (const Column& column : schema.columns) {
    bytes += sizeof column;
    for (const std::string& name : column.categories) bytes += sizeof(std::string) + name.size();
  }
  return 5 * bytes;
}

/// The tables of the two columns with most categories, and of their pairs.
size_t target_statistics_bytes(const Parameters& parameters, const Schema& schema, uint32_t rows) {
  const Setting<Categories>& categories = parameters.tree.categories;
  const bool wanted =
      categories.given() ? *categories == Categories::target : is_automatic(parameters.boosting);
  if (!wanted || std::ranges::none_of(schema.columns, has_many_categories)) return 0;
  std::vector<size_t> counts{1};
  for (const Column& column : schema.columns) counts.push_back(column.categories.size() + 1);
  std::ranges::sort(counts, std::greater());
  constexpr size_t group_bytes = 160;
  return group_bytes * std::min<size_t>(rows, counts[0] * counts[1]);
}

}  // namespace

std::unique_ptr<Pager> open_pager(const MachineParameters& machine) {
  if (machine.memory_limit->empty()) return nullptr;
  return std::make_unique<Pager>(parse_byte_size(*machine.memory_limit), *machine.temp_dir);
}

void require_room(const Parameters& parameters, const Model& start, const CutMatrix& cuts,
                  uint32_t rows, const Device& device) {
  Pager* const pager = Pager::active();
  if (pager == nullptr) return;
  const size_t outputs = outputs_of(start);
  const size_t leaves = likely_leaves(parameters, rows);
  const size_t rounds = likely_rounds(parameters.boosting, leaves, start);
  const bool grows = rounds > 0 || is_automatic(parameters.boosting);
  const size_t nodes = grows ? 2 * leaves : 0;
  const size_t trees =
      (2 * bytes_of_trees(start.trees)) +
      std::max(rounds * outputs * nodes * node_bytes, bytes_to_resume(parameters.boosting));
  const auto [now, most] = pager->fixed_bytes();
  const size_t reading = std::max(most, pager->peak_past_limit());
  const BackendMemory back_end = device.memory_for(cuts, rows, nodes);
  const size_t boosting = now + trees + back_end.fixed_bytes;

  const size_t dense = std::ranges::count(cuts.features(), false, &FeatureBins::sparse);
  const size_t least = Pager::least_limit(std::max(reading, boosting) + copies_of(start.schema),
                                          std::max(dense, arrays_of_margins(outputs)),
                                          target_statistics_bytes(parameters, start.schema, rows));
  log::detail("memory_limit: this run needs at least {:.0f} MB", static_cast<double>(least) / 1e6);
  pager->hold_back(rows * back_end.hot_row_bytes);
  if (least <= pager->limit()) return;
  const std::string threads = counted(worker_count(), "thread");
  const std::string_view proviso =
      is_automatic(parameters.boosting) ? "unless auto chooses large trees, " : "";
  if (reading < 3 * boosting) {
    refuse_limit("for these columns and settings on " + threads, least, proviso);
  }
  refuse_limit(
      fmt::format("to read these columns on {}; if one holds identifiers, put it in --ignore",
                  threads),
      least, proviso);
}

void require_room_for_choice(const Parameters& chosen, const Problem& problem,
                             const Device& device) {
  Pager* const pager = Pager::active();
  if (pager == nullptr) return;
  const BinMatrix& bins = problem.training.data.bins;
  const size_t rounds = rounds_before_stop(chosen.boosting);
  const size_t nodes = 2 * likely_leaves(chosen, bins.rows);
  const size_t to_come = bytes_of_trees(problem.start.trees) +
                         (rounds * outputs_of(problem.start) * nodes * node_bytes) +
                         device.memory_for(bins.cuts, bins.rows, nodes).fixed_bytes;
  // What the trials freed is still counted until this.
  malloc_trim(0);
  if (pager->spare_bytes() > Pager::least_window + to_come) return;
  refuse_limit("for the trees that auto chose",
               Pager::least_limit(pager->fixed_bytes().now + to_come, 0, 0));
}

void RoomToGrow::require(const Model& model) {
  Pager* const pager = Pager::active();
  if (pager == nullptr) return;
  bytes_ += bytes_of_trees(std::span(model.trees).subspan(trees_seen_));
  trees_seen_ = model.trees.size();
  // Half of that is for writing the model, and is yet to be taken.
  const size_t to_write = bytes_ / 2;
  if (model.rounds() == last_round_ || pager->spare_bytes() > Pager::least_window + to_write)
    return;
  const size_t to_come = bytes_ * (last_round_ - model.rounds()) / model.rounds();
  refuse_limit(fmt::format("for trees of this size, by round {}", model.rounds()),
               Pager::least_limit(pager->fixed_bytes().now + to_write + to_come, 0, 0));
}

void warn_if_limit_was_passed() {
  const size_t peak = Pager::active() != nullptr ? Pager::active()->peak_past_limit() : 0;
  if (peak == 0) return;
  log::warning("memory_limit was passed: the peak was {:.0f} MB", static_cast<double>(peak) / 1e6);
}

}  // namespace boostbin
