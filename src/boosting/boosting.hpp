#pragma once

#include <cstdint>
#include <optional>

#include "boosting/checkpoint.hpp"
#include "config/plan.hpp"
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

/// The boosting loop, with its log, early stopping and checkpoints. `problem` has been through
/// `prepare`, and has validation rows if the plan stops early.
Boosted boost(const Plan& plan, const Problem& problem, Device& device, Run purpose,
              std::optional<Checkpoint> resumed = {});

}  // namespace boostbin
