#include "folds/stratified.hpp"

#include <algorithm>
#include <utility>

#include "base/random.hpp"
#include "objective/whole_targets.hpp"

namespace boostbin {
namespace {

/// A row or a query, in the order of dealing.
struct Card {
  uint8_t event = 0;
  double label = 0;
  uint32_t draw = 0;
  uint32_t number = 0;

  auto operator<=>(const Card&) const = default;
};

RowVector<Card> cards_of(const Targets& targets, RandomKey key) {
  RowVector<Card> cards;
  if (targets.groups.empty()) {
    cards.reserve(targets.labels.size());
    for (uint32_t row = 0; row < targets.labels.size(); ++row) {
      const uint8_t event = targets.events.empty() ? 0 : targets.events[row];
      cards.push_back({event, targets.labels[row], key.bits(row), row});
    }
    return cards;
  }
  std::vector<bool> seen(size_t{std::ranges::max(targets.groups)} + 1);
  for (const uint32_t query : targets.groups) {
    if (!seen[query]) cards.push_back({.draw = key.bits(query), .number = query});
    seen[query] = true;
  }
  return cards;
}

RowVector<uint32_t> assign_folds_on_root(const Targets& targets, uint32_t parts, int64_t seed) {
  RowVector<Card> cards = cards_of(targets, RandomKey(seed).child(Purpose::hold_out));
  RowVector<uint32_t> part_of_card(size_t{std::ranges::max(cards, {}, &Card::number).number} + 1);
  std::ranges::sort(cards);
  // The cards' numbers are now in no order, so under a memory limit it is a few at a time.
  const size_t reach = items_within_reach(sizeof(uint32_t));
  for (size_t first = 0; first < part_of_card.size(); first += reach) {
    // From the middle, or part 0 would always hold the lowest label of every hand.
    for (uint32_t place = (parts + 1) / 2; const Card& card : cards) {
      if (card.number - first < reach) part_of_card[card.number] = place % parts;
      ++place;
    }
  }
  if (targets.groups.empty()) return part_of_card;

  RowVector<uint32_t> part_of_row = targets.groups;
  for (uint32_t& entry : part_of_row) entry = part_of_card[entry];
  return part_of_row;
}

}  // namespace

uint32_t separable_units(const Targets& targets) {
  if (!targets.cluster().any(!targets.groups.empty())) return targets.all_rows();
  const WholeTargets whole(targets);
  return targets.cluster().ask_root([&] { return cards_of(*whole, {}).size(); });
}

RowVector<uint32_t> assign_stratified_folds(const Targets& targets, uint32_t parts, int64_t seed) {
  const WholeTargets whole(targets);
  Cluster& cluster = targets.cluster();
  return cluster.scatter(
      cluster.is_root() ? assign_folds_on_root(*whole, parts, seed) : RowVector<uint32_t>(),
      targets.labels.size());
}

RowVector<uint32_t> rows_in_parts(std::span<const uint32_t> part_of_row, uint32_t first,
                                  uint32_t last) {
  RowVector<uint32_t> rows;
  for (uint32_t row = 0; row < part_of_row.size(); ++row) {
    if (part_of_row[row] >= first && part_of_row[row] <= last) rows.push_back(row);
  }
  return rows;
}

Examples subset(const Examples& examples, std::span<const uint32_t> rows) {
  Examples picked{.data = examples.data.subset(rows)};
  for (size_t first = 0; first < examples.margins.size(); first += examples.data.bins.rows) {
    for (const uint32_t row : rows) picked.margins.push_back(examples.margins[first + row]);
  }
  return picked;
}

void hold_out_validation(Problem& problem, int64_t seed) {
  const Dataset& all = problem.training.data;
  const uint32_t rows = all.targets.all_rows();
  // A fifth of a small table, and less of a large one, which needs no more to be judged by.
  const uint32_t parts = std::min(std::clamp(rows / 10'000, 5U, 20U), separable_units(all.targets));
  if (parts < 2) return;
  const RowVector<uint32_t> fold_of_row = assign_stratified_folds(all.targets, parts, seed);
  problem.validation = subset(problem.training, rows_in_parts(fold_of_row, 0, 0));
  problem.training = subset(problem.training, rows_in_parts(fold_of_row, 1, parts - 1));
}

}  // namespace boostbin
