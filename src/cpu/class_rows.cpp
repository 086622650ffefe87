// Plain loops over the shared rules, compiled once for each SIMD target.

#include "cpu/class_rows.hpp"

#include <algorithm>
#include <array>

#include "objective/pointwise.hpp"
#include "runtime/pager.hpp"
#include "runtime/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/class_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace boostbin::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// A row's terms are added one after another, so several rows take turns.
constexpr size_t rows_together = 8;

void pay_rows(ClassRows& all, Range rows) {
  const size_t classes = all.classes;
  for (size_t row = rows.begin; row < rows.end && !all.owed_values.empty(); ++row) {
    const float* values = &all.owed_values[all.leaves[row] * classes];
    double* __restrict scores = &all.scores[row * classes];
    for (size_t output = 0; output < classes; ++output) scores[output] += values[output];
  }
}

HWY_INLINE double largest_of(const double* scores, size_t count) {
  const hn::ScalableTag<double> doubles;
  const size_t lanes = hn::Lanes(doubles);
  if (count < lanes) return *std::max_element(scores, scores + count);
  auto largest = hn::LoadU(doubles, scores + count - lanes);
  for (size_t first = 0; first + lanes < count; first += lanes) {
    largest = hn::Max(largest, hn::LoadU(doubles, scores + first));
  }
  return hn::GetLane(hn::MaxOfLanes(doubles, largest));
}

void find_terms(ClassRows& all, Range rows) {
  const size_t classes = all.classes;
  for (size_t row = rows.begin; row < rows.end; ++row) {
    const double* scores = &all.scores[row * classes];
    const double largest = largest_of(scores, classes);
    float* __restrict powers = &all.terms[row * classes];
    for (size_t output = 0; output < classes; ++output) {
      powers[output] = static_cast<float>(scores[output] - largest);
    }
  }
  // The rest of `softmax_term` takes all the rows in one loop, which leaves fewer lanes empty.
  for (float& term : std::span(&all.terms[rows.begin * classes], rows.size() * classes)) {
    term = portable_exp(term);
  }
}

/// `members` has each half's classes, rising.
template <size_t Rows>
void halves_of_group(ClassRows& all, const std::array<std::vector<uint32_t>, 2>& members,
                     std::span<const uint8_t> halves, uint32_t first, Gradient* gradients) {
  const Range rows{first, static_cast<uint32_t>(first + Rows)};
  pay_rows(all, rows);
  find_terms(all, rows);
  const size_t classes = all.classes;
  const auto sum_half = [&](size_t half) HWY_ATTR {
    std::array<float, Rows> sums{};
    for (const uint32_t output : members[half]) {
      const float* terms = &all.terms[(first * classes) + output];
      for (size_t row = 0; row < Rows; ++row) sums[row] += terms[row * classes];
    }
    return sums;
  };
  const std::array sums{sum_half(0), sum_half(1)};
  const Targets& targets = *all.targets;
  for (size_t place = 0; place < Rows; ++place) {
    const size_t row = first + place;
    const bool is_second = halves[static_cast<uint32_t>(targets.labels[row])] != 0;
    all.term_sums[row] = sums[0][place] + sums[1][place];
    gradients[row] = weighted(halves_gradient(sums[0][place], sums[1][place], is_second),
                              targets.weights.empty() ? 1 : targets.weights[row]);
  }
}

void halves_of_rows(ClassRows& all, std::span<const uint8_t> halves, Range rows,
                    Gradient* gradients) {
  std::array<std::vector<uint32_t>, 2> members;
  for (uint32_t output = 0; output < halves.size(); ++output) {
    members[halves[output]].push_back(output);
  }
  uint32_t row = rows.begin;
  for (; row + rows_together <= rows.end; row += rows_together) {
    halves_of_group<rows_together>(all, members, halves, row, gradients);
  }
  for (; row < rows.end; ++row) halves_of_group<1>(all, members, halves, row, gradients);
}

void sum_rows(const ClassRows& all, const ClassSumJob job, Range rows, int64_t* sums) {
  const Targets& targets = *all.targets;
  const auto classes = static_cast<uint32_t>(all.classes);
  for (size_t row = rows.begin; row < rows.end; ++row) {
    const float* terms = &all.terms[row * classes];
    const float term_sum = all.term_sums[row];
    const auto label = static_cast<uint32_t>(targets.labels[row]);
    const float weight = targets.weights.empty() ? 1 : targets.weights[row];
    const size_t leaf_start = size_t{2} * all.leaves[row] * classes;
    int64_t* __restrict gradients = sums + leaf_start;
    int64_t* __restrict hessians = sums + leaf_start + classes;
    for (uint32_t output = 0; output < classes; ++output) {
      const Gradient gradient =
          softmax_gradient(terms[output], term_sum, output == label, job.hessian_factor);
      const LeafSums addend = LeafSums::of(weighted(gradient, weight), job.scales);
      gradients[output] += addend.gradient;
      hessians[output] += addend.hessian;
    }
  }
}

}  // namespace boostbin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boostbin::cpu {
namespace {

HWY_EXPORT(pay_rows);
HWY_EXPORT(halves_of_rows);
HWY_EXPORT(sum_rows);

/// Calls `visit(by_row, by_class)` with each score's place in the two layouts.
void for_each_score(size_t rows, size_t classes, const auto& visit) {
  expect_arrays(worker_count() + arrays_of_margins(classes));
  parallel_ranges(rows, 256, [&](size_t begin, size_t end) {
    for (size_t output = 0; output < classes; ++output) {
      for (size_t row = begin; row < end; ++row)
        visit((row * classes) + output, (output * rows) + row);
    }
  });
}

}  // namespace

ClassRows::ClassRows(const Targets& own_targets, size_t own_classes,
                     std::span<const double> by_class)
    : targets(&own_targets),
      classes(own_classes),
      scores(by_class.size()),
      terms(by_class.size()),
      term_sums(own_targets.labels.size()),
      leaves(own_targets.labels.size()) {
  for_each_score(leaves.size(), classes,
                 [&](size_t own, size_t other) { scores[own] = by_class[other]; });
}

RowVector<double> ClassRows::by_class() && {
  terms = {};
  parallel_ranges(leaves.size(), 4096, [&](size_t begin, size_t end) {
    HWY_DYNAMIC_DISPATCH(pay_rows)(*this,
                                   {static_cast<uint32_t>(begin), static_cast<uint32_t>(end)});
  });
  RowVector<double> all(scores.size());
  for_each_score(leaves.size(), classes,
                 [&](size_t own, size_t other) { all[other] = scores[own]; });
  return all;
}

void ClassRows::compute_halves_gradients(std::span<const uint8_t> halves, Range rows,
                                         Gradient* gradients) {
  HWY_DYNAMIC_DISPATCH(halves_of_rows)(*this, halves, rows, gradients);
}

void ClassRows::add_sums(const ClassSumJob& job, Range rows, std::span<int64_t> sums) const {
  HWY_DYNAMIC_DISPATCH(sum_rows)(*this, job, rows, sums.data());
}

}  // namespace boostbin::cpu
#endif
