#pragma once

#include <cstdint>
#include <span>

#include "cpu/histogram.hpp"
#include "cpu/tiles.hpp"
#include "tree/backend.hpp"

namespace boostbin::cpu {

/// One node's histogram over some features of a tile.
struct SearchJob {
  const Tile* tile = nullptr;
  /// Places in the tile's features.
  std::span<const uint32_t> features;
  TileHistogram histogram;
  Sums total;
  const NodeSearch* search = nullptr;
  const TreePlan* plan = nullptr;
};

Split find_best_split(const SearchJob& job);

}  // namespace boostbin::cpu
