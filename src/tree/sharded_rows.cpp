#include "tree/sharded_rows.hpp"

#include <algorithm>
#include <bit>
#include <vector>

namespace boostbin {

GradientSummary summarise_all(Backend& backend, size_t output, std::span<const uint32_t> probe_rows,
                              const Targets& targets, float weight_cap) {
  const Shard& shard = targets.shard;
  Cluster& cluster = *shard.cluster;
  const auto first = std::ranges::lower_bound(probe_rows, shard.rows_before);
  std::vector<uint32_t> own(
      first, std::ranges::lower_bound(probe_rows, shard.rows_before + targets.labels.size()));
  for (uint32_t& row : own) row -= shard.rows_before;
  GradientSummary part = backend.summarise(output, own);
  for (size_t place = 0; place < own.size() && !targets.weights.empty(); ++place) {
    const float weight = targets.weights[own[place]];
    if (weight > weight_cap) part.probe[place] = weighted(part.probe[place], weight_cap / weight);
  }
  if (cluster.is_alone()) return part;

  // Each place is written by one rank, so a sum of bits brings every gradient to all.
  std::vector<int64_t> bits(probe_rows.size() + cluster.size());
  std::ranges::transform(part.probe, bits.begin() + (first - probe_rows.begin()),
                         [](Gradient gradient) { return std::bit_cast<int64_t>(gradient); });
  bits[probe_rows.size() + cluster.rank()] = std::bit_cast<int64_t>(part.largest);
  cluster.allreduce(std::span(bits));

  GradientSummary summary;
  GradientSizes largest;
  for (size_t place = 0; place < bits.size(); ++place) {
    const auto gradient = std::bit_cast<Gradient>(bits[place]);
    if (place < probe_rows.size()) {
      summary.probe.push_back(gradient);
    } else {
      largest = GradientSizes::larger(largest, GradientSizes::of(gradient));
    }
  }
  summary.largest = largest.as_floats();
  return summary;
}

Quantiser for_own_rows(Quantiser whole, const Shard& shard) {
  whole.sampler.key = whole.sampler.key.counting_from(shard.rows_before);
  whole.rounding = whole.rounding.counting_from(shard.rows_before);
  return whole;
}

}  // namespace boostbin
