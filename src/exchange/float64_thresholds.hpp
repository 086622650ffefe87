#pragma once

#include <vector>

#include "exchange/foreign_model.hpp"

namespace boostbin {

/// Where float32 cannot hold the thresholds of a numeric column's splits, or tell them apart, they
/// become its edges, which are returned, and the splits compare ranks. `always` skips that test.
std::vector<double> rank_float64_thresholds(const std::vector<ForeignNode*>& splits, bool always);

}  // namespace boostbin
