#pragma once

#include <cstdint>
#include <vector>

#include "boostbin/parameters.hpp"
#include "features/problem.hpp"
#include "model/model.hpp"
#include "tree/device.hpp"

namespace boostbin {

struct Boosted {
  /// Cut back to its best round under early stopping. Its settings are not filled in.
  Model model;
  /// The model's margins on the validation rows, or else on the training rows.
  RowVector<double> margins;
};

/// A trial run logs nothing and leaves checkpoints alone.
enum class Run : uint8_t { trial, final };

/// The boosting loop, with its log, early stopping and checkpoints. `parameters` are settled, and
/// early stopping needs validation rows.
Boosted boost(const Parameters& parameters, const Problem& problem, Device& device, Run run);

}  // namespace boostbin
