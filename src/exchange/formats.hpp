#pragma once

// The writer and reader of each format. All throw `DataError`.

#include <string>
#include <string_view>
#include <vector>

#include "boostbin/parameters.hpp"
#include "exchange/exported_model.hpp"
#include "exchange/foreign_model.hpp"
#include "model/model.hpp"

namespace boostbin {

// These two take any lookup as a further input after the columns, and ignore offsets.
std::string write_xgboost(ExportedModel model, const TaskParameters& task);
std::string write_lightgbm(ExportedModel model, const TaskParameters& task);

/// Throws `UsageError` in a build without ONNX.
std::string write_onnx(ExportedModel model);
/// `prefix` is a C identifier.
std::string write_c(ExportedModel model, std::string_view prefix);

ForeignModel read_xgboost(std::string_view text);
ForeignModel read_lightgbm(std::string_view text);

/// The key under which an export keeps its code table.
constexpr std::string_view code_table_key = "boostbin_codes";

// The bits of LightGBM's `decision_type`. With neither of the last two, NaN is read as 0.
constexpr int lightgbm_tests_set = 1;
constexpr int lightgbm_missing_go_left = 2;
constexpr int lightgbm_zero_is_missing = 4;
constexpr int lightgbm_nan_is_missing = 8;

/// The columns, and then a numeric one for each lookup.
inline std::vector<Column> input_columns(const Model& model) {
  std::vector<Column> inputs = model.schema.columns;
  for (const LookupFeature& lookup : model.lookups) inputs.push_back({lookup.name});
  return inputs;
}

/// The names of those. Control characters and the `forbidden` ones
/// become underscores, with a warning, and more are added to keep the names apart.
Names input_names(const Model& model, std::string_view forbidden);

}  // namespace boostbin
