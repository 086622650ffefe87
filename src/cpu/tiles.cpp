#include "cpu/tiles.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "base/bit_field.hpp"
#include "base/parallel.hpp"
#include "cpu/bundles.hpp"

namespace boostbin::cpu {
namespace {

constexpr size_t rows_at_once = 1024;

/// Turns bundles into one tile.
class TileMaker {
 public:
  TileMaker(const BinMatrix& matrix, const SparseColumns& sparse, std::span<const Bundle> bundles)
      : matrix_(matrix), sparse_(sparse), bundles_(bundles) {}

  Tile make(bool as_words) && {
    tile_.columns = bundles_.size();
    tile_.stride = std::bit_ceil(tile_.columns);
    tile_.row_cost = tile_.columns;
    for (const Bundle& bundle : bundles_) {
      first_cells_.push_back(tile_.cells);
      tile_.cells += as_words ? cells_for(bundle, matrix_) : byte_column_cells;
    }
    for (uint32_t column = 0; column < tile_.columns; ++column) describe(column);
    if (as_words) {
      tile_.words = encode<uint16_t>();
    } else {
      tile_.bytes = encode<uint8_t>();
    }
    return std::move(tile_);
  }

  /// A lone dense feature is read where it was filled, so it needs room for its empty top bins.
  static uint32_t cells_for(const Bundle& bundle, const BinMatrix& matrix) {
    if (!is_plain(bundle, matrix)) return bundle.codes;
    return matrix.features()[bundle.digits[0].features[0]].count;
  }

 private:
  static bool is_plain(const Bundle& bundle, const BinMatrix& matrix) {
    const FeatureBins& first = matrix.features()[bundle.digits[0].features[0]];
    return bundle.digits.size() == 1 && !first.sparse && first.count <= bundle.codes + 1;
  }

  void add_feature(uint32_t feature, uint32_t column, uint32_t first_cell) {
    const FeatureBins& bins = matrix_.features()[feature];
    tile_.features.push_back({feature, bins, column, first_cell, tile_.bins});
    tile_.bins += bins.count;
  }

  /// The cell that each of a digit's values counts towards, in new cells for its features.
  std::vector<uint32_t> add_digit(const Digit& digit, uint32_t column) {
    std::vector<uint32_t> targets(digit.radix, no_cell);
    for (const uint32_t feature : digit.features) {
      const FeatureBins& bins = matrix_.features()[feature];
      for (uint32_t value = bins.sparse ? 1 : 0; value < digit.radix; ++value) {
        const uint32_t bin = bins.sparse ? digit.entries[value - 1] - bins.first : value;
        if (bin < bins.count) targets[value] = tile_.cells + bin;
      }
      add_feature(feature, column, tile_.cells);
      tile_.cells += bins.count;
    }
    return targets;
  }

  void describe(uint32_t column) {
    const Bundle& bundle = bundles_[column];
    if (is_plain(bundle, matrix_)) {
      add_feature(bundle.digits[0].features[0], column, first_cells_[column]);
      return;
    }
    std::vector<std::vector<uint32_t>> targets;
    for (const Digit& digit : bundle.digits) targets.push_back(add_digit(digit, column));
    for (uint32_t code = 0; code < bundle.codes; ++code) {
      uint32_t rest = code;
      for (const std::vector<uint32_t>& digit_targets : targets) {
        const uint32_t target = digit_targets[rest % digit_targets.size()];
        if (target != no_cell) tile_.folds.push_back({first_cells_[column] + code, target});
        rest /= digit_targets.size();
      }
    }
  }

  /// Adds the bundle's code for each row from `first_row` on to `codes`.
  void add_codes(const Bundle& bundle, uint32_t first_row, std::span<Bin> codes) const {
    const Range rows{first_row, static_cast<uint32_t>(first_row + codes.size())};
    std::array<Bin, rows_at_once> bins;
    uint32_t unit = 1;
    for (const Digit& digit : bundle.digits) {
      if (!matrix_.features()[digit.features[0]].sparse) {
        matrix_.columns[digit.features[0]].read(first_row, std::span(bins).first(codes.size()));
        for (size_t row = 0; row < codes.size(); ++row) codes[row] += bins[row] * unit;
      }
      for (uint32_t value = 1; value <= digit.entries.size(); ++value) {
        for (const uint32_t row : sparse_.rows(digit.entries[value - 1], rows)) {
          codes[row - first_row] += value * unit;
        }
      }
      unit *= digit.radix;
    }
  }

  template <typename Code>
  [[nodiscard]] Buffer<Code> encode() const {
    const size_t stride = tile_.stride;
    Buffer<Code> encoded(matrix_.rows * stride);
    parallel_ranges(matrix_.rows, rows_at_once, [&](size_t begin, size_t end) {
      std::array<Bin, rows_at_once> codes;
      for (size_t column = 0; column < bundles_.size(); ++column) {
        codes.fill(sizeof(Code) == 1 ? 0 : first_cells_[column]);
        add_codes(bundles_[column], begin, std::span(codes).first(end - begin));
        Code* out = &encoded[(begin * stride) + column];
        for (size_t row = 0; row < end - begin; ++row) out[row * stride] = codes[row];
      }
    });
    return encoded;
  }

  static constexpr uint32_t no_cell = ~uint32_t{0};

  const BinMatrix& matrix_;
  const SparseColumns& sparse_;
  std::span<const Bundle> bundles_;
  std::vector<uint32_t> first_cells_;
  Tile tile_;
};

std::unique_ptr<SparseRows> keep_entries(const BinMatrix& matrix, const BitField& wanted,
                                         size_t entry_count) {
  auto kept = std::make_unique<SparseRows>();
  kept->row_starts = Buffer<uint64_t>(size_t{matrix.rows} + 1);
  kept->entries = Buffer<uint32_t>(entry_count);
  uint64_t size = 0;
  for (size_t row = 0; row < matrix.rows; ++row) {
    for (const uint32_t entry : matrix.sparse.row(row)) {
      if (wanted.test(entry)) kept->entries[size++] = entry;
    }
    kept->row_starts[row + 1] = size;
  }
  return kept;
}

Tile make_sparse_tile(const BinMatrix& matrix, const SparseColumns& sparse,
                      std::span<const uint32_t> features) {
  Tile tile{.sparse = &matrix.sparse, .columns = 1, .cells = matrix.cuts.total_bins()};
  BitField wanted(tile.cells);
  size_t entry_count = 0;
  for (const uint32_t feature : features) {
    const FeatureBins& bins = matrix.features()[feature];
    tile.features.push_back({feature, bins, 0, bins.first, tile.bins});
    tile.bins += bins.count;
    for (uint32_t bin = 0; bin < bins.count; ++bin) wanted.set(bins.first + bin);
    entry_count += sparse.rows(bins).size();
  }
  tile.row_cost = 4 + (entry_count / matrix.rows);
  if (entry_count < matrix.sparse.entries.size()) {
    tile.own_sparse = keep_entries(matrix, wanted, entry_count);
    tile.sparse = tile.own_sparse.get();
  }
  return tile;
}

/// How many of the bundles, from the front, fit one tile of words.
size_t fit_in_words(std::span<const Bundle> bundles, const BinMatrix& matrix) {
  size_t count = 0;
  for (size_t cells = 0; count < std::min(bundles.size(), tile_row_bytes / 2); ++count) {
    cells += TileMaker::cells_for(bundles[count], matrix);
    if (cells > size_t{1} << 16) break;
  }
  return count;
}

}  // namespace

std::vector<Tile> make_tiles(const BinMatrix& matrix, const SparseColumns& sparse) {
  const Bundling bundling = bundle_features(matrix, sparse);
  std::vector<Tile> tiles;
  if (!bundling.unbundled.empty()) {
    tiles.push_back(make_sparse_tile(matrix, sparse, bundling.unbundled));
  }
  // The bundles that need words come first, and small ones fill up their last tile.
  for (std::span<const Bundle> rest = bundling.bundles; !rest.empty();) {
    const bool as_words = rest.front().codes > 256;
    const size_t count =
        as_words ? fit_in_words(rest, matrix) : std::min(rest.size(), tile_row_bytes);
    tiles.push_back(TileMaker(matrix, sparse, rest.first(count)).make(as_words));
    rest = rest.subspan(count);
  }
  return tiles;
}

}  // namespace boostbin::cpu
