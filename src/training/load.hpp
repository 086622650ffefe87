#pragma once

#include <optional>
#include <span>
#include <vector>

#include "binning/bin_matrix.hpp"
#include "boostbin/parameters.hpp"
#include "data/side_column.hpp"
#include "features/problem.hpp"
#include "model/model.hpp"
#include "predict/predictor.hpp"
#include "tree/device.hpp"

namespace boostbin {

/// Bins `valid` as the training rows were binned.
Examples load_validation(const Parameters& parameters, const Schema& schema,
                         ObjectiveKind objective, const CutMatrix& cuts, Binner& binner,
                         Cluster& cluster, const std::optional<Predictor>& initial = {});

/// Surveys, sketches and bins `data` and `valid`. `initial` is the model to continue, if any.
/// The `side` columns are filled in from `data`. Each rank of the cluster gets a share of the rows.
Problem load_problem(const Parameters& parameters, std::optional<Model> initial, Device& device,
                     std::span<SideColumn> side = {}, Cluster& cluster = lone_process());

}  // namespace boostbin
