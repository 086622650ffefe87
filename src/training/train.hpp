#pragma once

#include "boostbin/parameters.hpp"
#include "boostbin/train.hpp"
#include "model/model.hpp"
#include "training/load.hpp"
#include "tree/device.hpp"

namespace boostbin {

struct Fitted {
  Model model;
  TrainingReport report;
};

/// Reads the files, and fills in the settings that follow from them and from other settings.
Problem load_and_resolve(Parameters& parameters, Device& device, std::span<SideColumn> side = {},
                         Cluster& cluster = lone_process());

/// From files to a model, on the given device and the enclosing team of threads.
Fitted fit(Parameters parameters, Device& device, Cluster& cluster = lone_process());

}  // namespace boostbin
