// Plain loops over the shared rules, compiled once for each SIMD target.

#include "cpu/gradients.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "cpu/prefetch.hpp"
#include "objective/pointwise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/gradients.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/compress-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boostbin::cpu::HWY_NAMESPACE {

/// Few enough rows for a stage's results to stay in the first cache for the next, and for a later
/// strip's prefetches to be under way all at once.
constexpr size_t strip_rows = 128;

template <LossKind Kind>
void pointwise_strip(const double* scores, const double* labels, double parameter, size_t count,
                     Gradient* __restrict out) {
  for (size_t row = 0; row < count; ++row) {
    const Gradient gradient = pointwise_gradient<Kind>(scores[row], labels[row], parameter);
    out[row].first = gradient.first;
    out[row].second = gradient.second;
  }
}

void softmax_strip(const GradientJob& job, size_t first, size_t count, Gradient* gradients) {
  const size_t rows = job.targets->labels.size();
  const double* labels = &job.targets->labels[first];
  std::array<double, strip_rows> largest;
  std::array<float, strip_rows> sums{};
  thread_local std::vector<float> terms;
  terms.resize(job.losses.size() * strip_rows);
  std::copy_n(job.scores + first, count, largest.begin());
  for (size_t output = 1; output < job.losses.size(); ++output) {
    const double* scores = job.scores + (output * rows) + first;
    for (size_t row = 0; row < count; ++row) {
      largest[row] = scores[row] > largest[row] ? scores[row] : largest[row];
    }
  }
  for (size_t output = 0; output < job.losses.size(); ++output) {
    const double* scores = job.scores + (output * rows) + first;
    float* __restrict own = &terms[output * strip_rows];
    for (size_t row = 0; row < count; ++row) {
      own[row] = softmax_term(scores[row], largest[row]);
      sums[row] += own[row];
    }
  }
  for (size_t output = 0; output < job.losses.size(); ++output) {
    const float* own = &terms[output * strip_rows];
    Gradient* __restrict out = gradients + (output * rows);
    const double factor = job.losses[output].parameter;
    for (size_t row = 0; row < count; ++row) {
      const bool is_label = static_cast<float>(labels[row]) == static_cast<float>(output);
      const Gradient gradient = softmax_gradient(own[row], sums[row], is_label, factor);
      out[row].first = gradient.first;
      out[row].second = gradient.second;
    }
  }
}

void gradients_of_rows(const GradientJob& job, const Block& block) {
  const Range rows = block.rows;
  const Targets& targets = *job.targets;
  for (size_t first = rows.begin; first < rows.end; first += strip_rows) {
    const size_t count = std::min(strip_rows, rows.end - first);
    Gradient* const gradients = job.gradients + block.first_gradient + (first - rows.begin);
    prefetch_page_ahead(&targets.labels[first], count);
    if (job.losses.front().kind == LossKind::softmax) softmax_strip(job, first, count, gradients);
    for (size_t output = 0; output < job.losses.size(); ++output) {
      const size_t start = (output * targets.labels.size()) + first;
      Gradient* out = gradients + (output * targets.labels.size());
      prefetch_page_ahead(job.scores + start, count);
      prefetch_page_ahead(out, count);
      with_loss_kind(job.losses[output].kind, [&]<LossKind Kind>() {
        pointwise_strip<Kind>(job.scores + start, &targets.labels[first],
                              job.losses[output].parameter, count, out);
      });
      if (targets.weights.empty()) continue;
      for (size_t row = 0; row < count; ++row) {
        const Gradient gradient = weighted(out[row], targets.weights[first + row]);
        out[row].first = gradient.first;
        out[row].second = gradient.second;
      }
    }
  }
}

Gradient largest_of(std::span<const Gradient> gradients) {
  GradientSizes largest;
  for (const Gradient& gradient : gradients)
    largest = GradientSizes::larger(largest, GradientSizes::of(gradient));
  return largest.as_floats();
}

/// Writes the strip's sampled rows and their reweighted derivatives, and returns how many.
template <RowSampler::Kind Kind>
size_t sample_strip(RowSampler sampler, const Gradient* gradients, uint32_t first, uint32_t count,
                    uint32_t* __restrict rows, float* __restrict firsts,
                    float* __restrict seconds) {
  sampler.kind = Kind;
  // A block is quantised only in its turn.
  sampler.turn = {};
  prefetch_page_ahead(gradients, count);
  std::array<float, strip_rows> factors;
  for (uint32_t index = 0; index < count; ++index) {
    const Gradient plain{gradients[index].first, gradients[index].second};
    factors[index] = sampler.factor(first + index, plain);
    const Gradient gradient = weighted(plain, factors[index]);
    rows[index] = first + index;
    firsts[index] = gradient.first;
    seconds[index] = gradient.second;
  }
  if constexpr (Kind == RowSampler::Kind::all) return count;

  const Words words;
  const hn::Rebind<float, Words> floats;
  std::fill(factors.begin() + count, factors.end(), 0);
  size_t kept = 0;
  for (size_t index = 0; index < count; index += hn::Lanes(words)) {
    const auto keep =
        hn::RebindMask(words, hn::Gt(hn::LoadU(floats, &factors[index]), hn::Zero(floats)));
    hn::StoreU(compress(hn::LoadU(words, rows + index), keep), words, rows + kept);
    for (float* values : {firsts, seconds}) {
      const auto packed = compress(hn::BitCast(words, hn::LoadU(floats, values + index)), keep);
      hn::StoreU(hn::BitCast(floats, packed), floats, values + kept);
    }
    kept += hn::CountTrue(words, keep);
  }
  return kept;
}

RootSums quantise_rows(const Quantiser& shared, const Gradient* gradients, Block& block,
                       RowOrder& order) {
  const Quantiser quantiser = shared;
  using Kind = RowSampler::Kind;
  constexpr std::array samplers{sample_strip<Kind::all>, sample_strip<Kind::uniform>,
                                sample_strip<Kind::mvs>};
  std::array<uint32_t, strip_rows> rows{};
  std::array<uint32_t, strip_rows> sampled_pairs{};
  std::array<float, strip_rows> firsts{};
  std::array<float, strip_rows> seconds{};
  Sums sums;
  int64_t all_sizes = 0;
  for (uint32_t first = block.rows.begin; first < block.rows.end; first += strip_rows) {
    const uint32_t count = std::min<size_t>(strip_rows, block.rows.end - first);
    const size_t kept = samplers[static_cast<size_t>(quantiser.sampler.kind)](
        quantiser.sampler, gradients + block.first_gradient + (first - block.rows.begin), first,
        count, rows.data(), firsts.data(), seconds.data());
    BlockRow* __restrict out_rows = &order.rows[block.rows.begin + sums.rows];
    const uint32_t block_begin = block.rows.begin;
    for (size_t index = 0; index < kept; ++index) out_rows[index] = rows[index] - block_begin;
    sums.rows += static_cast<int64_t>(kept);
    if (quantiser.wide) {
      for (size_t index = 0; index < kept; ++index) {
        const Sums row = quantiser.quantise(rows[index], {firsts[index], seconds[index]});
        order.wide_gradients[rows[index]] = row.gradient;
        order.wide_hessians[rows[index]] = row.hessian;
        sums = sums + row;
      }
      continue;
    }
    prefetch_page_ahead(&order.pairs[first], count);
    // A whole strip's pairs go straight to their places.
    const bool whole = kept == count;
    uint32_t* __restrict pairs = whole ? &order.pairs[first] : sampled_pairs.data();
    int32_t gradient = 0;
    int32_t hessian = 0;
    int32_t sizes = 0;
    for (size_t index = 0; index < kept; ++index) {
      const uint32_t pair = quantiser.narrow(rows[index], {firsts[index], seconds[index]});
      pairs[index] = pair;
      gradient += static_cast<int32_t>(Quantiser::unpack(pair).gradient);
      sizes += std::abs(static_cast<int32_t>(Quantiser::unpack(pair).gradient));
      hessian += static_cast<int32_t>(Quantiser::unpack(pair).hessian);
    }
    sums = sums + Sums{gradient, hessian};
    all_sizes += sizes;
    if (whole) continue;
    for (size_t index = 0; index < kept; ++index) order.pairs[rows[index]] = pairs[index];
  }
  block.nodes.assign(1, {block.rows.begin, static_cast<uint32_t>(block.rows.begin + sums.rows)});
  return {sums, all_sizes};
}

}  // namespace boostbin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boostbin::cpu {

HWY_EXPORT(gradients_of_rows);
HWY_EXPORT(largest_of);
HWY_EXPORT(quantise_rows);

void compute_gradients(const GradientJob& job, const Block& block) {
  HWY_DYNAMIC_DISPATCH(gradients_of_rows)(job, block);
}

Gradient largest_sizes(std::span<const Gradient> gradients) {
  return HWY_DYNAMIC_DISPATCH(largest_of)(gradients);
}

RootSums quantise_block(const Quantiser& quantiser, const Gradient* gradients, Block& block,
                        RowOrder& order) {
  return HWY_DYNAMIC_DISPATCH(quantise_rows)(quantiser, gradients, block, order);
}

}  // namespace boostbin::cpu
#endif
