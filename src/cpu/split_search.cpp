#include "cpu/split_search.hpp"

#include <algorithm>

#include "cpu/category_search.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/split_search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace boostbin::cpu::HWY_NAMESPACE {

/// Writes each position's score as if nothing but the hessian constrained it, and returns the
/// highest. No constraint can raise a score, so these screen the positions for the full rule.
template <bool HasLoose>
HWY_INLINE double free_scores(const SplitRules rules, const FeatureScan& scan,
                              const double* gradients, const double* hessians,
                              std::span<double> scores) {
  const auto total_gradient = static_cast<double>(scan.total.gradient);
  const auto total_hessian = static_cast<double>(scan.total.hessian);
  const auto loose_gradient = static_cast<double>(scan.loose.gradient);
  const auto loose_hessian = static_cast<double>(scan.loose.hessian);
  double* out = scores.data();
  double highest = -infinity;
#pragma omp simd reduction(max : highest)
  for (size_t position = 0; position < scores.size(); ++position) {
    double gradient = gradients[position];
    double hessian = hessians[position];
    double score =
        rules.free_score(gradient, hessian, total_gradient - gradient, total_hessian - hessian);
    if constexpr (HasLoose) {
      gradient += loose_gradient;
      hessian += loose_hessian;
      const double joined =
          rules.free_score(gradient, hessian, total_gradient - gradient, total_hessian - hessian);
      score = joined > score ? joined : score;
    }
    out[position] = score;
    highest = score > highest ? score : highest;
  }
  return highest;
}

HWY_INLINE void search_numbers(const SearchJob& job, const TileFeature& feature, double* scratch,
                               Split& best) {
  const SplitRules& rules = job.plan->rules;
  const TileHistogram& histogram = job.histogram;
  const std::span scores(scratch, feature.bins.count - 1);
  const FeatureScan scan{
      .feature = feature.feature,
      .direction = job.plan->directions.empty() ? 0 : job.plan->directions[feature.feature],
      .total = job.total,
      .loose = job.total - histogram.up_to(feature.first_bin + scores.size() - 1),
      .bounds = job.search->bounds};
  const double* gradients = histogram.plane(0) + feature.first_bin;
  const double* hessians = histogram.plane(1) + feature.first_bin;
  const double highest = scan.loose.is_zero()
                             ? free_scores<false>(rules, scan, gradients, hessians, scores)
                             : free_scores<true>(rules, scan, gradients, hessians, scores);

  // The bounded formula rounds differently, so the screen leaves a little slack.
  const auto may_win = [&](double score) {
    return score != -infinity && score * (1 + 1e-9) >= best.score;
  };
  const auto consider = [&](size_t position) {
    const Candidate candidate =
        scan.at(position, histogram.up_to(feature.first_bin + position), rules);
    if (candidate.score != -infinity && candidate.beats(best)) best = {candidate, {}};
  };
  if (!may_win(highest)) return;
  consider(std::ranges::find(scores, highest) - scores.begin());
  if (!rules.bounded && rules.min_rows == 0) return;
  for (size_t position = 0; position < scores.size(); ++position) {
    if (may_win(scores[position])) consider(position);
  }
}

Split search_tile(const SearchJob& job) {
  Split best;
  if (job.total.hessian < 2 * job.plan->rules.min_hessian) return best;
  thread_local Buffer<double> scores(size_t{1} << (8 * sizeof(Bin)));
  double* scratch = scores.data();
  const BitField& allowed = job.search->features;
  for (const uint32_t place : job.features) {
    const TileFeature& feature = job.tile->features[place];
    if (!allowed.words().empty() && !allowed.test(feature.feature)) continue;
    if (feature.bins.categorical) {
      search_categories(job, feature, best);
    } else {
      search_numbers(job, feature, scratch, best);
    }
  }
  return best;
}

}  // namespace boostbin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boostbin::cpu {

HWY_EXPORT(search_tile);

Split find_best_split(const SearchJob& job) { return HWY_DYNAMIC_DISPATCH(search_tile)(job); }

void keep_splittable(const SearchJob& job, std::vector<uint32_t>& features) {
  const auto most_in_common = static_cast<double>(job.total.hessian - job.plan->rules.min_hessian);
  features.resize(job.features.size());
  size_t kept = 0;
  for (const uint32_t place : job.features) {
    const TileFeature& feature = job.tile->features[place];
    const double* through = job.histogram.plane(1) + feature.first_bin + feature.bins.common;
    const double in_common = through[0] - (feature.bins.common > 0 ? through[-1] : 0);
    features[kept] = place;
    kept += in_common <= most_in_common ? 1 : 0;
  }
  features.resize(kept);
}

}  // namespace boostbin::cpu
#endif
