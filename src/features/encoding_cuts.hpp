#pragma once

// How finely a target encoding is binned. Fine bins of a noisy encoding let the trees tell its
// folds apart, and so learn the noise; coarse bins of a precise one waste it. So it starts with a
// few bins of equal weight, and each is divided until it is about as narrow as its values are
// certain.

#include <cstddef>
#include <span>
#include <vector>

namespace boostbin {

/// One category's encoding.
struct Estimate {
  float value = 0;
  double standard_error = 0;
};

/// `coarse` and further cuts between the estimates: at most `most` in all, unless `coarse` has
/// more.
std::vector<float> refined_cuts(std::span<const float> coarse, std::vector<Estimate> estimates,
                                size_t most);

}  // namespace boostbin
