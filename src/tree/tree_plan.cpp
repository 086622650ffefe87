#include "tree/tree_plan.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "boostbin/error.hpp"

namespace boostbin {
namespace {

constexpr uint32_t least_probe = 512;

bool uses_mvs(const SamplingParameters& sampling) {
  return *sampling.sampling == Sampling::gradient && *sampling.subsample < 1;
}

/// The largest power of two that keeps `largest` at or below 2^bits.
double scale_for(double largest, int bits) {
  if (largest == 0) return 1;
  int exponent = 0;
  const double fraction = std::frexp(largest, &exponent);
  return std::ldexp(1.0, bits - exponent + (fraction == 0.5 ? 1 : 0));
}

struct ProbeMeans {
  double gradient_size = 0;
  double gradient_square = 0;
  double hessian = 0;

  explicit ProbeMeans(std::span<const Gradient> probe) {
    for (const auto [first, second] : probe) {
      gradient_size += std::abs(first);
      gradient_square += double{first} * first;
      hessian += second;
    }
    for (double* mean : {&gradient_size, &gradient_square, &hessian}) {
      *mean /= static_cast<double>(probe.size());
    }
  }
};

/// Sets the threshold at which the probe's chances, each at most 1, add up to the wanted fraction.
/// Returns false if the probe has too few rows of any importance.
bool set_mvs_threshold(RowSampler& sampler, std::span<const Gradient> probe) {
  const ProbeMeans means(probe);
  if (means.gradient_size < 1e-30 || means.hessian < 1e-30) return false;
  // Rows of tiny gradient are sampled for their hessian's sake, which bounds their factors.
  constexpr double typical_step = 0.25;
  sampler.hessian_price = static_cast<float>(typical_step * means.gradient_size / means.hessian);
  const auto unit = static_cast<float>(1 / means.gradient_size);
  std::vector<float> importances(probe.size());
#pragma omp simd
  for (size_t row = 0; row < probe.size(); ++row) {
    importances[row] = sampler.importance(probe[row], unit);
  }

  const double wanted = double{sampler.fraction} * static_cast<double>(probe.size());
  double threshold = infinity;
  for (size_t certain = 0, before = 1; certain != before;) {
    before = certain;
    certain = 0;
    double rest = 0;
    for (const float importance : importances) {
      certain += importance > threshold ? 1 : 0;
      rest += importance > threshold ? 0 : importance;
    }
    if (rest == 0 || static_cast<double>(certain) >= wanted) return false;
    if (std::isinf(threshold)) before = probe.size();
    threshold = std::min(threshold, rest / (wanted - static_cast<double>(certain)));
  }
  sampler.inverse_threshold = static_cast<float>(unit / threshold);
  return std::isnormal(sampler.inverse_threshold) && std::isnormal(sampler.hessian_price);
}

RowSampler choose_sampler(std::span<const Gradient> probe, const SamplingParameters& sampling,
                          RandomKey key) {
  if (*sampling.subsample >= 1) return {};
  RowSampler sampler{.kind = RowSampler::Kind::uniform,
                     .key = key.child(Purpose::row_sample),
                     .fraction = static_cast<float>(*sampling.subsample)};
  if (!uses_mvs(sampling)) return sampler;
  sampler.kind = RowSampler::Kind::mvs;
  return set_mvs_threshold(sampler, probe) ? sampler : RowSampler();
}

/// How many rows are such that rounding to narrow integers would blur a leaf made of their like.
/// `least` is the smallest curvature that a leaf can have; under it, small rows cannot move a leaf.
size_t count_blurred(std::span<const Gradient> rows, const Quantiser& quantiser, double least) {
  // A leaf's error should be at most a thirty-second of its value; rounding halves that.
  constexpr double margin = 256;
  const double gradient_step = 1 / quantiser.gradient_scale;
  const double hessian_step = 1 / quantiser.hessian_scale;
  const auto variance = [](double value, double step) { return std::min(value, step) * step; };
  return std::ranges::count_if(rows, [&](Gradient row) {
    const double size = std::abs(row.first);
    const double hessian = row.second;
    const double curvature = std::max(hessian, least);
    return margin * variance(size, gradient_step) * hessian > size * size * curvature ||
           margin * variance(hessian, hessian_step) > hessian * curvature;
  });
}

}  // namespace

std::vector<uint32_t> probe_rows(uint32_t rows, const SamplingParameters& sampling, RandomKey key) {
  // One thread works through the probe, which the short round of a turn would feel.
  const uint32_t share = *sampling.row_turns > 1 ? 512 : 64;
  const uint32_t wanted = uses_mvs(sampling) ? std::clamp(rows / share, 1024U, 8192U) : least_probe;
  const uint64_t count = std::min(rows, wanted);
  const RandomKey draws = key.child(Purpose::probe);
  std::vector<uint32_t> chosen(count);
  // One row from each of `count` equal stretches.
  const uint64_t stretch = (uint64_t{rows} << 16) / count;
  for (uint32_t index = 0; index < count; ++index) {
    const auto begin = static_cast<uint32_t>(index * stretch >> 16);
    const auto end = static_cast<uint32_t>((index + 1) * stretch >> 16);
    chosen[index] = begin + draws.below(index, end - begin);
  }
  return chosen;
}

Quantiser choose_quantiser(const GradientSummary& summary, uint32_t rows,
                           const Parameters& parameters, RandomKey key) {
  double gradient = summary.largest.first;
  double hessian = summary.largest.second;
  if (!std::isfinite(gradient) || !std::isfinite(hessian)) {
    throw DataError("training diverged: a gradient is too large for float32",
                    "rescale the label or the weights, or lower --learning-rate or --max-step");
  }
  Quantiser quantiser{.sampler = choose_sampler(summary.probe, parameters.sampling, key),
                      .rounding = key.child(Purpose::rounding)};
  if (quantiser.sampler.kind == RowSampler::Kind::mvs) {
    // A row's factor lifts its importance to the threshold and no further.
    const double threshold = 1.001 / quantiser.sampler.inverse_threshold;
    gradient = std::max(gradient, threshold);
    hessian = std::max(hessian, threshold / quantiser.sampler.hessian_price);
  }

  quantiser.gradient_scale = scale_for(gradient, narrow_bits);
  quantiser.hessian_scale = scale_for(hessian, narrow_bits);
  const double least = *parameters.tree.l2 + *parameters.tree.min_child_weight;
  // Narrow integers are made in float32, which must hold the scales.
  const bool tiny = std::max(quantiser.gradient_scale, quantiser.hessian_scale) > 0x1p100;
  if (tiny || 16 * count_blurred(summary.probe, quantiser, least) > summary.probe.size()) {
    quantiser.wide = true;
    quantiser.gradient_scale = scale_for(gradient * rows, wide_bits - 1);
    quantiser.hessian_scale = scale_for(hessian * rows, wide_bits - 1);
  }
  return quantiser;
}

SplitRules make_split_rules(const GradientSummary& summary, const Quantiser& quantiser,
                            const TreeParameters& tree) {
  constexpr double support_rows = 4;
  constexpr double smoothing_rows = 20;
  // Halving sorted noise captures about 2/pi of its variance.
  constexpr double charge = 0.6;
  const auto whole_hessian = [&](double hessian) {
    return static_cast<int64_t>(
        std::clamp(std::ceil(hessian * quantiser.hessian_scale), 1.0, 0x1p52));
  };
  // In a draw by gradient, each row also stands for this many that were left out, and so does its
  // noise. The figures above allow for one.
  const RowSampler& sampler = quantiser.sampler;
  const double thinning =
      sampler.kind == RowSampler::Kind::mvs ? std::max((1.0 / sampler.fraction) - 1, 1.0) : 1;
  const ProbeMeans means(summary.probe);
  // What one degree of freedom gains by chance.
  const double noise = means.hessian > 0 ? thinning * means.gradient_square / means.hessian : 0;
  // A small table has no categories with many rows, and must still learn from them.
  const double typical_row = thinning * means.hessian *
                             std::min(1.0, static_cast<double>(summary.probe.size()) / least_probe);
  return {.l1 = *tree.l1 * quantiser.gradient_scale,
          .l2 = *tree.l2 * quantiser.hessian_scale,
          .min_hessian = whole_hessian(*tree.min_child_weight),
          .min_rows = *tree.min_leaf_rows > 1 ? *tree.min_leaf_rows : 0,
          .category_support = whole_hessian(support_rows * typical_row),
          .category_smoothing = smoothing_rows * typical_row * quantiser.hessian_scale,
          .charge_per_category = charge * noise / quantiser.score_unit(),
          .bounded = *tree.max_step > 0 || !tree.monotone->empty(),
          .draws_thresholds = *tree.thresholds == Thresholds::random};
}

}  // namespace boostbin
