#include "features/suitable_turns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include "features/first_gradients.hpp"
#include "objective/objective.hpp"
#include "tree/turn.hpp"

namespace boostbin {
namespace {

/// Whether each turn's mean gradient is that of all rows, but for chance and a little more.
bool turns_agree(std::span<const Gradient> gradients, const Targets& targets, uint32_t turns) {
  const uint32_t rows = targets.all_rows();
  Turn turn = Turn::of_round(0, turns, rows, targets.shard.rows_before);
  // After the turns' sums come those of all rows: of gradients, their sizes and their squares.
  std::vector<double> sums(turn.turns + 3);
  targets.cluster().in_row_order(sums, [&] {
    const std::span all = std::span(sums).last(3);
    for (uint32_t row = 0; row < gradients.size(); ++row) {
      const double gradient = gradients[row].first;
      sums[turn.number_of(row)] += gradient;
      all[0] += gradient;
      all[1] += std::abs(gradient);
      all[2] += gradient * gradient;
    }
  });
  const std::span all = std::span(sums).last(3);
  for (; turn.number < turn.turns; ++turn.number) {
    const double share = static_cast<double>(turn.rows_among(rows)) / rows;
    const double allowed = (0.05 * share * all[1]) + (4 * std::sqrt(share * all[2]));
    if (std::abs(sums[turn.number] - (share * all[0])) > allowed) return false;
  }
  return true;
}

/// Whether the turns have like shares of the common categories. In a file that is grouped by one,
/// each tree would learn from only some of them, and undo what the others had learnt.
bool categories_are_spread(const Dataset& data, size_t feature, uint32_t turns) {
  const FeatureBins& bins = data.bins.features()[feature];
  if (!bins.categorical || bins.sparse) return true;
  const uint32_t rows = data.targets.all_rows();
  const Turn turn = Turn::of_round(0, turns, rows, data.targets.shard.rows_before);
  std::vector<int64_t> counts(size_t{bins.count} * turns);
  std::array<Bin, 4096> strip{};
  for (uint32_t first = 0; first < data.bins.rows; first += strip.size()) {
    const auto some =
        std::span(strip).first(std::min<size_t>(strip.size(), data.bins.rows - first));
    data.bins.columns[feature].read(first, some);
    for (uint32_t row = first; const size_t bin : some)
      ++counts[(bin * turns) + turn.number_of(row++)];
  }
  data.targets.cluster().allreduce(std::span(counts));

  double misplaced = 0;
  for (size_t bin = 0; bin < bins.count; ++bin) {
    const std::span own = std::span(counts).subspan(bin * turns, turns);
    const double all = std::accumulate(own.begin(), own.end(), 0.0);
    if (1000 * all < rows) continue;
    for (const int64_t count : own)
      misplaced += std::max(static_cast<double>(count) - (all / turns), 0.0);
  }
  return misplaced < 0.25 * rows;
}

}  // namespace

int suitable_turns(const TaskParameters& task, const Problem& problem, uint32_t turn_rows) {
  // With more, a round's cost is in the scores, which every row needs in the end.
  constexpr uint32_t most_turns = 8;
  const Targets& targets = problem.training.data.targets;
  const uint32_t turns = std::min((targets.all_rows() + (turn_rows / 2)) / turn_rows, most_turns);
  if (turns <= 1 || make_objective(task, targets, problem.start.schema.classes.size())
                        ->pointwise_losses()
                        .empty()) {
    return 1;
  }
  for (size_t feature = 0; feature < problem.training.data.bins.features().size(); ++feature) {
    if (!categories_are_spread(problem.training.data, feature, turns)) return 1;
  }
  const FirstGradients gradients(task, problem);
  const auto agrees = [&](const auto& output) { return turns_agree(output, targets, turns); };
  return std::ranges::all_of(gradients.outputs(), agrees) ? static_cast<int>(turns) : 1;
}

}  // namespace boostbin
