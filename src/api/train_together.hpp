#pragma once

#include "boostbin/train.hpp"
#include "runtime/cluster.hpp"

namespace boostbin {

/// `train`, for one rank of a cluster. The root writes the model.
TrainingReport train_together(Parameters parameters, Cluster& cluster);

}  // namespace boostbin
