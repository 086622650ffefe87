#include "cpu/category_search.hpp"

#include <vector>

#include "cpu/radix_sort.hpp"

namespace boostbin::cpu {

void search_categories(const SearchJob& job, const TileFeature& feature, Split& best) {
  const SplitRules rules = job.plan->rules;
  const auto sums_of = [&](uint32_t bin) {
    const Sums through = job.histogram.at(feature.first_bin + bin);
    return bin == 0 ? through : through - job.histogram.at(feature.first_bin + bin - 1);
  };

  // Most categories are absent from a deep node, and the hessians alone show which.
  thread_local std::vector<uint64_t> order;
  thread_local std::vector<uint64_t> spare;
  spare.resize(feature.bins.count);
  const double* hessians = job.histogram.plane(1) + feature.first_bin;
  uint64_t* supported = spare.data();
  int64_t before = 0;
  for (uint32_t bin = 0; bin < feature.bins.missing(); ++bin) {
    const auto through = static_cast<int64_t>(hessians[bin]);
    *supported = bin;
    supported += rules.has_support({.hessian = through - before}) ? 1 : 0;
    before = through;
  }
  order.assign(spare.data(), supported);

  FeatureScan scan{.feature = feature.feature,
                   .total = job.total,
                   .loose = job.total,
                   .bounds = job.search->bounds};
  for (uint64_t& entry : order) {
    const Sums category = sums_of(entry);
    scan.loose = scan.loose - category;
    entry |= uint64_t{sort_key(rules.category_rank(category))} << 32;
  }
  radix_sort<uint64_t, 8>(order, spare);

  Candidate own;
  Sums prefix;
  for (uint32_t position = 0; position < order.size(); ++position) {
    prefix = prefix + sums_of(static_cast<uint32_t>(order[position]));
    const Candidate candidate = scan.at(position, prefix, rules);
    if (candidate.score > own.score) own = candidate;
  }
  own.score -= rules.category_charge(order.size());
  if (own.score == -infinity || !own.beats(best)) return;

  best = {own, BitField(feature.bins.count)};
  if (own.missing_goes_left) {
    best.left_bins = BitField::full(feature.bins.count);
    for (const uint64_t entry : std::span(order).subspan(own.position + 1)) {
      best.left_bins.clear(static_cast<uint32_t>(entry));
    }
  } else {
    for (const uint64_t entry : std::span(order).first(own.position + 1)) {
      best.left_bins.set(static_cast<uint32_t>(entry));
    }
  }
}

}  // namespace boostbin::cpu
