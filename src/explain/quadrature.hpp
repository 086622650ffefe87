#pragma once

#include <cstddef>
#include <vector>

namespace boostbin {

struct QuadraturePoint {
  /// Strictly between 0 and 1.
  double place = 0;
  double weight = 0;
};

/// The Gauss-Legendre rule on [0, 1]. It is exact for polynomials of degree below `2 * points`.
std::vector<QuadraturePoint> gauss_legendre(size_t points);

}  // namespace boostbin
