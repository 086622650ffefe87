#include "predict/predictor.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <optional>

#include "predict/flat_forest.hpp"
#include "predict/sweep.hpp"
#include "predict/tile.hpp"

namespace boostbin {
namespace {

constexpr size_t most_tile_rows = sweep_rows;
constexpr size_t tile_cells = size_t{64} << 10;
/// Fewer rows are traversed, so that scoring a handful never pays for compiling the sweep.
constexpr size_t least_swept_rows = 64;

}  // namespace

struct Predictor::Compiled {
  Compiled(const Model& model, std::span<const Tree> trees)
      : intercepts(model.intercepts), layout(model, trees), forest(trees, layout) {}

  /// Calls `visit(tree, first_row, ends)` with the leaves of each tile's rows, tree by tree.
  void traverse(const RowBlock& block, size_t first_tree, size_t end_tree, auto&& visit) const {
    std::array<uint32_t, most_tile_rows> ends;
    Tile tile(layout, block, std::min(most_tile_rows, tile_cells / (layout.slots() + 1)));
    while (tile.advance()) {
      for (size_t tree = first_tree; tree < end_tree; ++tree) {
        // The rest of a shared tree's round has its leaves.
        if (const FlatTree& own = forest.trees()[tree]; !own.nodes.empty()) {
          forest.traverse(own, tile, ends.data());
        }
        visit(tree, tile.first_row(), std::span(ends).first(tile.rows()));
      }
    }
  }

  /// As `add_rounds`, with each row's sums side by side, since a shared tree adds to them all.
  void add_by_rows(const RowBlock& block, size_t first_tree, size_t end_tree,
                   MarginView margins) const {
    const size_t outputs = intercepts.size();
    const Sweep* const swept = sweep_for(block);
    SweepColumns columns(swept != nullptr ? swept->columns() : 0);
    std::array<uint32_t, most_tile_rows> all_ends;
    std::vector<double> sums;
    Tile tile(layout, block, std::min(most_tile_rows, tile_cells / (layout.slots() + 1)));
    const auto for_each_sum = [&](auto&& visit) {
      for (size_t output = 0; output < outputs; ++output) {
        double* const own = margins.first + (output * margins.stride) + tile.first_row();
        for (size_t row = 0; row < tile.rows(); ++row)
          visit(sums[(row * outputs) + output], own[row]);
      }
    };
    while (tile.advance()) {
      sums.resize(tile.rows() * outputs);
      for_each_sum([](double& sum, double margin) { sum = margin; });
      if (swept != nullptr) swept->encode(tile, columns);
      const std::span ends(all_ends.data(), tile.rows());
      for (size_t place = first_tree; place < end_tree; ++place) {
        const FlatTree& tree = forest.trees()[place];
        if (tree.nodes.empty()) continue;
        swept != nullptr ? swept->find_leaves(place, columns, ends)
                         : forest.traverse(tree, tile, ends.data());
        if (!tree.class_values.empty()) {
          add_class_values(ends, tree.class_values.data(), outputs, sums.data());
          continue;
        }
        for (size_t row = 0; row < ends.size(); ++row) {
          sums[(row * outputs) + (place % outputs)] += tree.values[ends[row]];
        }
      }
      for_each_sum([](double sum, double& margin) { margin = sum; });
    }
  }

  [[nodiscard]] const Sweep* sweep_for(const RowBlock& block) const {
    if (block.rows < least_swept_rows) return nullptr;
    std::call_once(sweep_considered, [&] {
      if (Sweep::suits(forest, layout)) sweep.emplace(forest, layout);
    });
    return sweep ? &*sweep : nullptr;
  }

  std::vector<double> intercepts;
  TileLayout layout;
  FlatForest forest;
  mutable std::once_flag sweep_considered;
  mutable std::optional<Sweep> sweep;
};

Predictor::Predictor(const Model& model, size_t rounds)
    : compiled_(std::make_unique<Compiled>(
          model, std::span(model.trees).first(rounds * model.outputs()))) {}

Predictor::~Predictor() = default;

size_t Predictor::outputs() const { return compiled_->intercepts.size(); }

size_t Predictor::trees() const { return compiled_->forest.trees().size(); }

void Predictor::margins(const RowBlock& block, std::span<double> margins) const {
  const MarginView view{margins.data(), block.rows};
  start_margins(block, view);
  add_rounds(block, 0, trees() / outputs(), view);
}

void Predictor::start_margins(const RowBlock& block, MarginView margins) const {
  const RowVector<double>& offsets = block.targets.offsets;
  for (size_t output = 0; output < outputs(); ++output) {
    const std::span own(margins.first + (output * margins.stride), block.rows);
    std::ranges::fill(own, compiled_->intercepts[output]);
    for (size_t row = 0; row < offsets.size(); ++row) own[row] += offsets[row];
  }
}

void Predictor::add_rounds(const RowBlock& block, size_t first, size_t end,
                           MarginView margins) const {
  const size_t first_tree = first * outputs();
  const size_t end_tree = end * outputs();
  if (compiled_->forest.has_shared_trees()) {
    return compiled_->add_by_rows(block, first_tree, end_tree, margins);
  }
  const auto sums_for = [&](size_t tree, size_t first_row, size_t rows) {
    return std::span(margins.first + (tree % outputs() * margins.stride) + first_row, rows);
  };

  if (const Sweep* sweep = compiled_->sweep_for(block)) {
    SweepColumns columns(sweep->columns());
    for (Tile tile(compiled_->layout, block, sweep_rows); tile.advance();) {
      sweep->encode(tile, columns);
      for (size_t tree = first_tree; tree < end_tree; ++tree) {
        sweep->add_tree(tree, columns, sums_for(tree, tile.first_row(), tile.rows()));
      }
    }
    return;
  }
  compiled_->traverse(block, first_tree, end_tree,
                      [&](size_t tree, size_t first_row, std::span<const uint32_t> ends) {
                        const std::span<const double> values =
                            compiled_->forest.trees()[tree].values;
                        const std::span<double> sums = sums_for(tree, first_row, ends.size());
                        for (size_t row = 0; row < ends.size(); ++row)
                          sums[row] += values[ends[row]];
                      });
}

void Predictor::leaves(const RowBlock& block, std::span<uint32_t> leaves) const {
  compiled_->traverse(block, 0, trees(),
                      [&](size_t tree, size_t first_row, std::span<const uint32_t> ends) {
                        std::ranges::copy(ends, &leaves[(tree * block.rows) + first_row]);
                      });
}

}  // namespace boostbin
