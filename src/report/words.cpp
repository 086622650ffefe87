#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/chart.hpp"
#include "report/html.hpp"
#include "report/sections.hpp"
#include "transform/words.hpp"

namespace boostbin::report {
namespace {

/// For each column, the sampled rows that have an entry in it, and one more.
std::vector<double> rows_with_word(const Model& model, const Sample* sample) {
  std::vector<double> rows(model.schema.columns.size(), 1);
  if (sample == nullptr) return rows;
  for (const RowBlock& block : sample->blocks()) {
    for (const uint32_t column : block.columns) ++rows[column];
  }
  return rows;
}

std::string words_card(const Model& model, const LookupFeature& score,
                       std::span<const double> rows) {
  constexpr size_t most_words = 16;
  std::vector<size_t> order(score.keys.size());
  std::iota(order.begin(), order.end(), 0);
  // Between the strongest words, which are rare, and the commonest, which say little.
  std::ranges::stable_sort(order, std::greater(), [&](size_t word) {
    return std::abs(score.values[word]) * std::log1p(rows[score.keys[word]]);
  });
  order.resize(std::min(order.size(), most_words));
  std::ranges::stable_sort(order, std::greater(), [&](size_t word) { return score.values[word]; });
  std::vector<Strip> bars;
  for (const size_t word : order) {
    const double weight = score.values[word];
    bars.push_back({readable_term(model.schema.columns[score.keys[word]].derivation->term),
                    rounded(weight),
                    {{Mark::bar, {{0, 0}, {weight, 0}}, colour_of(weight > 0 ? 0 : 1)}}});
  }
  return card(score.name, fmt::format("Of {}.", counted(score.keys.size(), "word")),
              strips(Axis("weight"), bars));
}

}  // namespace

std::string words_section(const Model& model, const Sample* sample) {
  const std::vector<double> rows = rows_with_word(model, sample);
  std::string cards;
  for (const LookupFeature& lookup : model.lookups) {
    if (lookup.scores_words) cards += words_card(model, lookup, rows);
  }
  if (cards.empty()) return {};
  return section("Words", "The words that move each text's score most. The trees read that score.",
                 cards);
}

}  // namespace boostbin::report
