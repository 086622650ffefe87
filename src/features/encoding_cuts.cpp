#include "features/encoding_cuts.hpp"

#include <algorithm>
#include <numeric>

namespace boostbin {
namespace {

double median_error(std::span<const Estimate> estimates) {
  std::vector<double> errors(estimates.size());
  std::ranges::transform(estimates, errors.begin(), &Estimate::standard_error);
  const auto middle = errors.begin() + (std::ssize(errors) / 2);
  std::ranges::nth_element(errors, middle);
  return *middle;
}

/// Cuts rising estimates into runs that span at most `width`.
void add_cuts_within(std::span<const Estimate> estimates, double width, std::vector<float>& cuts) {
  double start = estimates.front().value;
  for (size_t index = 1; index < estimates.size(); ++index) {
    const float value = estimates[index].value;
    if (value - start <= width) continue;
    const float below = estimates[index - 1].value;
    const float middle = std::midpoint(below, value);
    cuts.push_back(middle < value ? middle : below);
    start = value;
  }
}

}  // namespace

std::vector<float> refined_cuts(std::span<const float> coarse, std::vector<Estimate> estimates,
                                size_t most) {
  if (estimates.empty() || coarse.size() >= most) return {coarse.begin(), coarse.end()};
  std::ranges::sort(estimates, {}, &Estimate::value);
  const double range = double{estimates.back().value} - estimates.front().value;
  // If the cuts are too many, the narrowest bins are widened first.
  for (double least_width = 0;; least_width = std::max(1.2 * least_width, 1e-7 * range)) {
    std::vector<float> cuts;
    auto begin = estimates.begin();
    for (size_t bin = 0; bin <= coarse.size(); ++bin) {
      const auto end = bin < coarse.size()
                           ? std::ranges::upper_bound(estimates, coarse[bin], {}, &Estimate::value)
                           : estimates.end();
      const std::span<const Estimate> in_bin(begin, end);
      if (!in_bin.empty()) {
        add_cuts_within(in_bin, std::max(2.0 * median_error(in_bin), least_width), cuts);
      }
      if (bin < coarse.size()) cuts.push_back(coarse[bin]);
      begin = end;
    }
    if (cuts.size() <= most) return cuts;
  }
}

}  // namespace boostbin
