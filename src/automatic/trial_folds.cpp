#include "automatic/trial_folds.hpp"

#include <algorithm>
#include <utility>

#include "automatic/work.hpp"
#include "base/random.hpp"
#include "features/moving_rows.hpp"

namespace boostbin {
namespace {

/// The rows are parted into folds of an affordable size, and only the first few of those are used.
/// Folds of time or of units cannot be sampled so, and are thinned instead.
Folds sampled_folds(const Dataset& data, size_t outputs, int64_t seed) {
  const Targets& targets = data.targets;
  const uint64_t most_rows = affordable_rows(data, outputs);
  const bool is_ordered = has_times(targets);
  if (!is_ordered && !has_units(targets)) {
    const uint64_t wanted =
        ((uint64_t{trial_fold_count} * targets.all_rows()) + most_rows - 1) / most_rows;
    Folds folds = make_folds(targets, std::max<uint64_t>(wanted, trial_fold_count), seed);
    folds.count = trial_fold_count;
    return folds;
  }
  // In time, the folds lie in the later half, so that each has enough to learn from.
  Folds folds = make_folds(targets, is_ordered ? 2 * trial_fold_count : trial_fold_count, seed);
  const RandomKey key = RandomKey(seed).child(Purpose::hold_out).child(Purpose::row_sample);
  Folds thinned = folds;
  std::vector<uint32_t> sizes(folds.count + 1);
  for (uint32_t row = 0; row < folds.of_row.size(); ++row) {
    const uint32_t number =
        targets.groups.empty() ? targets.shard.rows_before + row : targets.groups[row];
    const bool is_drawn = key.below(number, targets.all_rows()) < most_rows;
    is_drawn ? ++sizes[folds.of_row[row]] : thinned.of_row[row] = folds.count + 1;
  }
  targets.cluster().allreduce_counts(sizes);
  const bool empties_one =
      std::ranges::count(std::span(sizes).subspan(folds.ordered ? 0 : 1), 0U) != 0;
  return empties_one ? folds : thinned;
}

}  // namespace

uint64_t affordable_rows(const Dataset& data, size_t outputs) {
  constexpr uint64_t cells_each_round = 8'000'000;
  const uint64_t cells = outputs * (1 + static_cast<uint64_t>(shape_of(data, outputs).cells));
  return std::clamp<uint64_t>(cells_each_round / cells, 60'000, 300'000);
}

TrialFolds::TrialFolds(const Problem& problem, size_t outputs, int64_t seed, uint32_t most_turns)
    : problem_(problem),
      folds_(sampled_folds(problem.training.data, outputs, seed)),
      turns_(std::min(most_turns, folds_.count)) {
  for (uint32_t row = 0; row < folds_.of_row.size(); ++row) {
    const uint32_t fold = folds_.of_row[row];
    // The order of turns is its own inverse.
    if (fold == 0 || fold > folds_.count || folds_.in_turn(fold) > turns_) continue;
    own_rows_.push_back(row);
    turn_of_row_.push_back(folds_.in_turn(fold) - 1);
  }
  turn_of_row_ = problem.training.data.targets.cluster().allgather(turn_of_row_);
}

Problem TrialFolds::fold(uint32_t turn) const {
  Problem fold = problem_.fold(folds_, folds_.in_turn(turn + 1));
  fold.training = on_every_rank(std::move(fold.training));
  fold.validation = on_every_rank(std::move(fold.validation.value()));
  return fold;
}

Examples TrialFolds::held_out() const { return on_every_rank(problem_.training.subset(own_rows_)); }

RowVector<double> TrialFolds::in_table_order(std::span<const RowVector<double>> margins) const {
  size_t cells = 0;
  for (const RowVector<double>& turn : margins) cells += turn.size();
  RowVector<double> all(cells);
  std::vector<size_t> taken(turns_);
  for (size_t cell = 0; cell < cells; ++cell) {
    const uint32_t turn = turn_of_row_[cell % turn_of_row_.size()];
    all[cell] = margins[turn][taken[turn]++];
  }
  return all;
}

}  // namespace boostbin
