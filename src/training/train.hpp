#pragma once

#include "boostbin/parameters.hpp"
#include "boostbin/train.hpp"
#include "model/model.hpp"
#include "read/table.hpp"
#include "tree/device.hpp"

namespace boostbin {

struct Trained {
  Model model;
  TrainingReport report;
};

/// From files, or `tables` in their place, to a model, on the given device and the enclosing team
/// of threads.
Trained train_model(const Parameters& parameters, Device& device, Cluster& cluster = lone_process(),
                    const GivenTables& tables = {});

}  // namespace boostbin
