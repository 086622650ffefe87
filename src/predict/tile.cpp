#include "predict/tile.hpp"

#include <algorithm>
#include <limits>

#include "base/check.hpp"
#include "model/lookup.hpp"

namespace boostbin {
namespace {

std::vector<bool> features_read(const Model& model, std::span<const Tree> trees) {
  const size_t columns = model.schema.columns.size();
  std::vector<bool> read(columns + model.lookups.size());
  for (const Tree& tree : trees) {
    for (const Node& node : tree) {
      if (!node.is_leaf()) read[node.feature] = true;
    }
  }
  for (size_t lookup = 0; lookup < model.lookups.size(); ++lookup) {
    if (!read[columns + lookup] || model.lookups[lookup].scores_words) continue;
    for (const uint32_t column : model.lookups[lookup].columns) read[column] = true;
  }
  return read;
}

}  // namespace

TileLayout::TileLayout(const Model& model, std::span<const Tree> trees)
    : absent_(model.schema.absent == Absent::zero ? 0 : std::numeric_limits<float>::quiet_NaN()) {
  const std::vector<Column>& columns = model.schema.columns;
  const std::vector<bool> read = features_read(model, trees);
  slots_.assign(read.size(), std::count(read.begin(), read.end(), true));
  for (uint32_t feature = 0; feature < read.size(); ++feature) {
    if (!read[feature]) continue;
    slots_[feature] = categories_.size();
    categories_.emplace_back();
    if (feature >= columns.size()) {
      const LookupFeature& lookup = lookups_.emplace_back(model.lookups[feature - columns.size()]);
      std::vector<float>& weights =
          word_weights_.emplace_back(lookup.scores_words ? columns.size() : 0, NAN);
      for (size_t word = 0; lookup.scores_words && word < lookup.keys.size(); ++word) {
        weights[lookup.keys[word]] = lookup.values[word];
      }
      continue;
    }
    columns_.push_back(feature);
    if (columns[feature].type == ColumnType::category) {
      categories_.back() = columns[feature].categories.size();
    }
  }
}

// One spare slot takes the entries that nothing reads, which saves a branch.
Tile::Tile(const TileLayout& layout, const RowBlock& block, size_t most_rows)
    : layout_(layout),
      block_(block),
      capacity_((std::clamp<size_t>(most_rows, 1, std::max(block.rows, 1U)) + group_rows - 1) /
                group_rows * group_rows),
      cells_((layout.slots() + 1) * capacity_, layout.absent_) {}

void Tile::visit_entries(auto&& visit) {
  for (size_t row = 0; row < rows_; ++row) {
    const uint32_t end = block_.row_starts[first_row_ + row + 1];
    for (uint32_t entry = block_.row_starts[first_row_ + row]; entry < end; ++entry) {
      const size_t slot = layout_.slot_of(block_.columns[entry]);
      visit(cells_[(slot * capacity_) + row], block_.values[entry]);
    }
  }
}

bool Tile::advance() {
  // Clearing only what was set keeps the cost of sparse rows to their entries.
  if (block_.is_sparse()) visit_entries([&](float& cell, float) { cell = layout_.absent_; });
  first_row_ += rows_;
  rows_ = std::min(capacity_, block_.rows - first_row_);
  if (block_.is_sparse()) {
    visit_entries([](float& cell, float value) { cell = value; });
  } else {
    copy_dense();
  }
  look_up_rows();
  return rows_ > 0;
}

void Tile::copy_dense() {
  for (size_t slot = 0; slot < layout_.columns_.size(); ++slot) {
    std::ranges::copy(block_.dense_column(layout_.columns_[slot]).subspan(first_row_, rows_),
                      &cells_[slot * capacity_]);
  }
}

// Straight from the block, as slots for every word would not fit in cache.
float Tile::score_words(std::span<const float> weights, size_t row) const {
  WordSum sum;
  const uint32_t end = block_.row_starts[first_row_ + row + 1];
  for (uint32_t entry = block_.row_starts[first_row_ + row]; entry < end; ++entry) {
    if (const float weight = weights[block_.columns[entry]]; !std::isnan(weight)) sum.add(weight);
  }
  return sum.score();
}

void Tile::look_up_rows() {
  for (size_t index = 0; index < layout_.lookups_.size(); ++index) {
    const LookupFeature& lookup = layout_.lookups_[index];
    BOOSTBIN_CHECK(!lookup.scores_words || block_.is_sparse());
    float* const values = &cells_[(layout_.columns_.size() + index) * capacity_];
    for (size_t row = 0; row < rows_; ++row) {
      const auto cell_of = [&](uint32_t source) { return column(layout_.slot_of(source))[row]; };
      values[row] = lookup.scores_words ? score_words(layout_.word_weights_[index], row)
                                        : look_up_row(lookup, cell_of);
    }
  }
}

}  // namespace boostbin
