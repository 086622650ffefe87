#pragma once

// Another tool's model as it was read: its nodes in any order, and its categories as codes.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "boostbin/error.hpp"
#include "exchange/json.hpp"
#include "model/model.hpp"

namespace boostbin {

/// The name of each code.
struct CategoryList {
  Names names;
  /// Whether they were numbers, which a table may spell as 3 or as 3.0.
  bool is_numeric = false;
};

inline CategoryList category_list(const JsonValue& names) {
  return {names.cells(), names.size() > 0 && names.at(0).is_number()};
}

struct ForeignColumn {
  std::string name;
  bool is_date = false;
  CellNotation notation;
  std::optional<CategoryList> categories;
  /// Whether a cell may be a code too, since the column may not have had those names after all.
  bool takes_codes_too = false;
  /// If there are any, the thresholds are ranks among them.
  std::vector<double> edges;
  /// Whether an export said that float32 is too coarse for it.
  bool is_float64 = false;
  /// The codes that training saw, if the file says.
  std::vector<uint32_t> seen_codes;

  // What LightGBM's file shows of the values.
  bool is_categorical = false;
  bool is_constant = false;
  /// Whether all may have been whole numbers from 0.
  bool may_hold_codes = true;
  double least = 0;
  double most = 0;
};

struct ForeignNode {
  /// All but `left` and `categories` is filled in.
  Node node;
  bool is_leaf = true;
  size_t left = 0;
  size_t right = 0;
  /// The codes that go left, if the split tests a set.
  std::optional<std::vector<uint32_t>> codes;
  /// LightGBM's threshold, before it was rounded.
  std::optional<double> float64_threshold;
};

/// The root is node 0. Nodes that it does not reach are ignored.
using ForeignTree = std::vector<ForeignNode>;

struct ForeignModel {
  /// All but the columns, the trees and the settings.
  Model model;
  std::vector<ForeignColumn> columns;
  std::vector<ForeignTree> trees;
  /// The parameter of the Huber, quantile or Tweedie loss.
  std::optional<double> loss_parameter;
  /// Whether the trees are averaged, with that already in their leaves.
  bool is_forest = false;
  /// The code table that an export left in the file, if any.
  std::string code_table;
  /// Names of categories whose columns are still to be found.
  std::vector<CategoryList> category_lists;
  /// Why the names of the categories cannot be trusted, unless a code table replaces them.
  std::string doubt;
};

/// Checks every link, index and name. Throws `DataError`.
Model adopt(ForeignModel foreign);

/// Runs `work`, and puts `place` in front of any `DataError` from it.
auto within(const std::string& place, auto&& work) {
  try {
    return work();
  } catch (const DataError& error) {
    throw DataError(place + ": " + error.what(), error.remedy());
  }
}

}  // namespace boostbin
