#pragma once

// Models to and from other tools' formats, as docs/exchange.md describes. What one side cannot
// express is refused, never approximated. Each function throws `Error`.

#include <cstdint>
#include <string>

#include "boostbin/parameters.hpp"

namespace boostbin {

enum class ExportFormat : uint8_t { xgboost, lightgbm, onnx, c };

struct Export {
  std::string model;
  ExportFormat format = ExportFormat::xgboost;
  std::string output = "-";
  /// Where to write the code table too, if anywhere.
  std::string codes;
  /// Export the model as it is for an offset of 0 and an exposure of 1.
  bool without_offset = false;
  /// What the names in a C file start with.
  std::string prefix = "boostbin";
};

void export_model(const Export& request);

/// What is left empty is taken from the file.
struct Import {
  /// XGBoost's JSON or UBJSON, or LightGBM's text.
  std::string file;
  std::string model = "model.bin";
  /// A code table, to name the columns and their categories.
  std::string codes;
  Names columns;
  Names classes;
  std::string label;
  std::string group;
  std::string event;
  /// For LightGBM: the columns that had the type `category` in its data frame.
  Names categorical;
};

void import_model(const Import& request);

}  // namespace boostbin
