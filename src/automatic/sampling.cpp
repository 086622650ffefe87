#include "automatic/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "automatic/tree_size.hpp"
#include "automatic/two_digits.hpp"
#include "features/suitable_turns.hpp"

namespace boostbin {
namespace {

/// From here on, a turn's sample is large enough for the leaves' values too.
constexpr double long_table_rows = 1e6;

double usual_fraction(double rows) { return two_digits(std::clamp(200'000 / rows, 0.2, 0.5)); }

void choose_rows(SamplingParameters& sampling, double rows) {
  constexpr uint32_t least_rows = 200;
  // A fraction given by itself means the even draw that it means elsewhere.
  if (rows < least_rows || sampling.subsample.given()) return;
  sampling.sampling.suggest(Sampling::gradient);
  sampling.subsample.suggest(*sampling.sampling == Sampling::gradient ? usual_fraction(rows) : 0.8);
}

bool is_draw_open(const SamplingParameters& sampling) {
  return !sampling.subsample.given() && *sampling.sampling == Sampling::gradient;
}

void choose_columns(SamplingParameters& sampling, const Dataset& data, const TableShape& shape) {
  if (sampling.colsample_tree.given() || sampling.colsample_level.given()) return;
  const std::vector<uint32_t> features = data.varying_features();
  const auto columns = static_cast<double>(std::max<size_t>(features.size(), 1));
  const double fraction = two_digits(std::clamp(1.7 / std::sqrt(columns), 0.35, 1.0));
  // Columns that a whole tree goes without need no histograms, which leaves a wide table the
  // work for a blend. A large one has the rows to learn interactions, which that would hide.
  const auto is_dense = [&](uint32_t feature) { return !data.bins.features()[feature].sparse; };
  const bool is_wide = std::ranges::count_if(features, is_dense) >= 200 && !shape.is_large() &&
                       !sampling.colsample_node.given();
  (is_wide ? sampling.colsample_tree : sampling.colsample_node).suggest(fraction);
}

}  // namespace

void choose_sampling(SamplingParameters& sampling, const Dataset& data, const TableShape& shape,
                     const Allowance& allowance) {
  choose_rows(sampling, shape.rows);
  // Where rounds are dear and histograms are their cost, a node had better search them all.
  if (!allowance.is_sparing) choose_columns(sampling, data, shape);
}

void thin_sample(Plan& plan, double rows) {
  SamplingParameters& sampling = plan.sampling;
  if (!is_draw_open(sampling) || rows >= long_table_rows ||
      *plan.boosting.booster == Booster::forest)
    return;
  // With fewer rows for a leaf, splits on columns of noise win too often.
  const double enough = two_digits(std::max(2500 * leaves_of(plan.tree) / rows, 0.25));
  sampling.refit_leaves.suggest(enough < 0.5);
  sampling.subsample.suggest(std::min(usual_fraction(rows), *sampling.refit_leaves ? enough : 1));
}

void take_turns(Plan& plan, const Problem& problem, const TableShape& shape) {
  SamplingParameters& sampling = plan.sampling;
  if (sampling.row_turns.given() || !is_draw_open(sampling) ||
      *plan.tree.class_trees == ClassTrees::shared) {
    return;
  }
  const bool is_long = shape.rows >= long_table_rows;
  const double drawn = std::min(7500 * leaves_of(plan.tree), shape.rows);
  // A shorter table takes turns only if its classes make a million gradients of them.
  const double turn_rows = is_long ? std::clamp(2 * drawn, 250'000.0, 500'000.0)
                                   : std::max(long_table_rows / shape.outputs, drawn);
  sampling.row_turns.suggest(suitable_turns(plan.task, problem, static_cast<uint32_t>(turn_rows)));
  if (*sampling.row_turns == 1) return;
  sampling.subsample.suggest(is_long ? two_digits(std::clamp(drawn / turn_rows, 0.3, 0.5)) : 0.3);
}

}  // namespace boostbin
