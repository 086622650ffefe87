#pragma once

#include "boostbin/parameters.hpp"
#include "boostbin/train.hpp"
#include "model/model.hpp"
#include "tree/device.hpp"

namespace boostbin {

struct Fitted {
  Model model;
  TrainingReport report;
};

/// From files to a model, on the given device and the enclosing team of threads.
Fitted fit(Parameters parameters, Device& device);

}  // namespace boostbin
