#pragma once

#include <optional>
#include <span>

#include "binning/bin_matrix.hpp"
#include "boostbin/parameters.hpp"
#include "data/side_column.hpp"
#include "features/problem.hpp"
#include "model/model.hpp"
#include "predict/predictor.hpp"
#include "read/table.hpp"
#include "tree/device.hpp"

namespace boostbin {

/// Bins `valid` as the training rows were binned.
Examples load_validation(const Parameters& parameters, const Schema& schema,
                         ObjectiveKind objective, const CutMatrix& cuts, Binner& binner,
                         Cluster& cluster, const std::optional<Predictor>& initial = {},
                         const GivenTables& tables = {});

/// Surveys, sketches and bins `data` and `valid`. `initial` is the model to continue, if any.
/// The `side` columns are filled in from `data`. Each rank of the cluster gets a shard of the rows.
Problem load_table(const Parameters& parameters, std::optional<Model> initial, Device& device,
                   std::span<SideColumn> side = {}, Cluster& cluster = lone_process(),
                   const GivenTables& tables = {});

}  // namespace boostbin
