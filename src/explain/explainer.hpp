#pragma once

// Exact SHAP values for a model's input columns. explain/shap_tree.hpp has the method.
//
// A column and the features made from it alone are one player. Those made from a pair of columns
// are a further player, whose value the two columns share equally.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "data/row_block.hpp"
#include "explain/shap_kernel.hpp"
#include "model/model.hpp"
#include "predict/flat_forest.hpp"
#include "predict/tile.hpp"

namespace boostbin {

/// One output of one row. `base` and the values add up to its margin.
struct Explanation {
  size_t row = 0;
  size_t output = 0;
  /// For each input column.
  std::span<const double> values;
  /// The mean margin of the training rows, by cover and without their offsets, plus this row's.
  double base = 0;
};

/// Any number of threads may share one. It keeps no reference to the model.
class Explainer {
 public:
  explicit Explainer(const Model& model);

  /// Calls `visit` for each row in order, and within a row for each output.
  void explain(const RowBlock& block, const std::function<void(const Explanation&)>& visit) const;

 private:
  /// Fills `players_`, and returns the player of each feature that is read.
  std::vector<uint32_t> choose_players(const Model& model);
  void find_followers(size_t tree, const Tile& tile, std::span<RowBits> followers) const;
  void credit_columns(std::span<const ShapColumn> credits, size_t row,
                      std::span<double> values) const;

  size_t columns_;
  std::vector<double> bases_;
  TileLayout layout_;
  FlatForest forest_;
  /// The columns of each player.
  std::vector<std::vector<uint32_t>> players_;
  std::vector<ShapTree> trees_;
  /// By their number of points.
  std::map<size_t, std::vector<QuadraturePoint>> rules_;
  size_t most_nodes_ = 1;
  size_t most_levels_ = 1;
};

}  // namespace boostbin
